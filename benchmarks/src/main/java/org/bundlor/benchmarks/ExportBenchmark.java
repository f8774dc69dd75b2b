package org.bundlor.benchmarks;

import static org.bundlor.benchmarks.Cost.median;
import static org.bundlor.benchmarks.Cost.times;

import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.bundlor.benchmarks.Programs.Job;
import org.bundlor.benchmarks.Repositories.Repository;
import org.bundlor.testing.Assets;
import org.bundlor.testing.FaultProxy;
import org.bundlor.testing.FlatFiles;
import org.bundlor.testing.ReplicaSet;
import org.bundlor.testing.ShardedCluster;
import org.bundlor.testing.TestMongo;

/**
 * Times Oak's export, Bundlor's and the bare scan in turn, and prints a table in Markdown.
 * Arguments: {@code SERVER_URI PROJECT WORK SIZE ROUNDS [CASE...]}.
 */
public final class ExportBenchmark {
  private static final List<String> CASES =
      List.of(
          "small", "assets", "embedded", "pages", "include", "worn", "latency", "sharded", "large");

  private static final String ONE_PERCENT = "/content/sites/site01";
  private static final Duration LATENCY = Duration.ofMillis(20);

  private static final int SHARD_CACHE_GIB = 3;

  private final Repositories repositories;
  private final Programs programs;
  private final Path work;
  private final int size;
  private final int rounds;

  private ExportBenchmark(
      Repositories repositories, Path project, Path work, int size, int rounds) {
    this.repositories = repositories;
    this.programs = new Programs(project, work);
    this.work = work;
    this.size = size;
    this.rounds = rounds;
  }

  public static void main(String[] args) throws Exception {
    List<String> cases = args.length > 5 ? List.of(args).subList(5, args.length) : CASES;
    if (!CASES.containsAll(cases)) {
      System.err.println("The cases are " + CASES);
      System.exit(2);
    }
    try (var repositories = new Repositories(args[0])) {
      var benchmark =
          new ExportBenchmark(
              repositories,
              Path.of(args[1]),
              Files.createDirectories(Path.of(args[2])),
              Integer.parseInt(args[3]),
              Integer.parseInt(args[4]));
      System.out.println(
          "| Case | Nodes | Oak | Bundlor | Bare scan | Oak / Bundlor | Bundlor / scan | Resident"
              + " MiB, Oak and Bundlor | Documents needed, examined, received; keys examined |");
      System.out.println("|---|---|---|---|---|---|---|---|---|");
      for (String name : cases) {
        benchmark.run(name);
      }
    }
  }

  private void run(String name) throws Exception {
    switch (name) {
      case "small" -> direct(size / 4 + " assets", repositories.assets(size / 4), "");
      case "assets" -> direct(size + " assets", repositories.assets(size / 4, size), "");
      case "large" ->
          direct(size * 5 / 2 + " assets", repositories.assets(size / 4, size, size * 5 / 2), "");
      case "pages" -> direct(size + " pages", repositories.pages(size), "");
      case "include" -> direct("1% of the pages", repositories.pages(size), ONE_PERCENT);
      case "worn" -> direct(size + " worn assets", repositories.worn(size), "");
      case "latency" -> behindProxy(repositories.worn(size));
      case "embedded" -> embedded(repositories.assets(size / 4, size));
      case "sharded" -> sharded(repositories.assets(size / 4, size));
      default -> throw new IllegalArgumentException(name);
    }
  }

  private void direct(String label, Repository repository, String include) throws Exception {
    Job job = new Job(repository.uri(), repository.checkpoint(), include);
    measure(label, repository, job, job);
  }

  private void behindProxy(Repository repository) throws Exception {
    try (FaultProxy proxy = FaultProxy.to(repository.server())) {
      proxy.delay(LATENCY);
      Job job = new Job(proxy.uri(repository.database()), repository.checkpoint(), "");
      measure(size + " worn assets, 20 ms away", repository, job, job);
    }
  }

  private void embedded(Repository repository) throws Exception {
    Path copy = EmbeddedCopy.of(database(repository), work.resolve(repository.checkpoint()));
    measure(
        size + " assets, Bundlor on its embedded store",
        repository,
        new Job(repository.uri(), repository.checkpoint(), ""),
        new Job(copy.toString(), repository.checkpoint(), ""));
  }

  private void sharded(Repository repository) throws Exception {
    try (var cluster = ShardedCluster.withCache(SHARD_CACHE_GIB);
        TestMongo copy = cluster.fresh(Assets.shardBounds(size).toArray(String[]::new))) {
      Databases.transfer(database(repository), copy.database());
      System.err.println("Documents on each shard: " + cluster.storedPerShard(copy.name()));
      Job job = new Job(copy.uri(), repository.checkpoint(), "");
      List<String> servers = cluster.shards().stream().map(ReplicaSet::uri).toList();
      measure(size + " assets on two shards", repository, servers, job, job);
    }
  }

  private void measure(String label, Repository repository, Job theirs, Job ours) throws Exception {
    measure(label, repository, List.of(repository.server()), theirs, ours);
  }

  private void measure(
      String label, Repository repository, List<String> servers, Job theirs, Job ours)
      throws Exception {
    System.err.println("Measuring " + label);
    // Not timed: it brings the documents into the server's cache, and counts the server's work.
    programs.bareScan(theirs);
    Examined before = Examined.on(servers);
    programs.bundlor(ours);
    String counts = counts(repository, ours.include(), before, Examined.on(servers));

    List<Cost> oak = new ArrayList<>();
    List<Cost> bundlor = new ArrayList<>();
    List<Cost> scan = new ArrayList<>();
    long nodes = 0;
    for (int round = 0; round < rounds; round++) {
      oak.add(programs.oak(theirs));
      bundlor.add(programs.bundlor(ours));
      scan.add(programs.bareScan(theirs));
      if (round == 0) {
        nodes =
            FlatFiles.assertSame(
                programs.oakOutput().resolve(FlatFiles.NAME),
                programs.bundlorOutput().resolve(FlatFiles.NAME));
      }
    }
    System.err.println(summary().toJson());
    System.out.printf(
        Locale.ROOT,
        "| %s | %,d | %s | %s | %s | %.1f | %.1f | %,d and %,d | %s |%n",
        label,
        nodes,
        times(oak),
        times(bundlor),
        times(scan),
        median(oak).seconds() / median(bundlor).seconds(),
        median(bundlor).seconds() / median(scan).seconds(),
        median(oak).peakMiB(),
        median(bundlor).peakMiB(),
        counts);
  }

  private String counts(Repository repository, String include, Examined before, Examined after)
      throws IOException {
    Bson visibleMain = Filters.regex("_id", "^[0-9]+:(?!.*/:)" + Pattern.quote(include) + "/");
    return String.format(
        Locale.ROOT,
        "%,d, %,d, %,d; %,d",
        database(repository).getCollection("nodes").countDocuments(visibleMain),
        after.documents() - before.documents(),
        summary().getInteger("documents") + summary().getInteger("lookedUpDocuments"),
        after.keys() - before.keys());
  }

  private Document summary() throws IOException {
    return Document.parse(Files.readString(programs.bundlorOutput().resolve("summary.json")));
  }

  private MongoDatabase database(Repository repository) {
    return repositories.client().getDatabase(repository.database());
  }
}
