package org.bundlor.benchmarks.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.bson.Document;
import org.bundlor.testing.Assets;
import org.bundlor.testing.FaultProxy;
import org.bundlor.testing.MongodProcess;
import org.bundlor.testing.ReplicaSet;
import org.bundlor.testing.ShardedCluster;
import org.bundlor.testing.TestMongo;

/**
 * Runs trials of two sides in turn, and prints a table for each setting. After the server, the
 * project and a work folder, the arguments are the number of items, of rounds, and some settings.
 */
public final class StoreBenchmark {
  private static final List<String> SETTINGS =
      List.of("assets", "pages", "replica", "sharded", "latency", "large", "embedded");
  private static final String DATABASE = "bench_store_%s";
  private static final int OPERATIONS = 6000;

  private final String server;
  private final Path project;
  private final Path work;
  private final int items;
  private final int rounds;

  private StoreBenchmark(String server, Path project, Path work, int items, int rounds) {
    this.server = server.replaceFirst("/$", "");
    this.project = project;
    this.work = work;
    this.items = items;
    this.rounds = rounds;
  }

  public static void main(String[] args) throws Exception {
    var benchmark =
        new StoreBenchmark(
            args[0],
            Path.of(args[1]),
            Path.of(args[2], "store"),
            args.length > 3 ? Integer.parseInt(args[3]) : 10_000,
            args.length > 4 ? Integer.parseInt(args[4]) : 3);
    for (String setting : args.length > 5 ? List.of(args).subList(5, args.length) : SETTINGS) {
      System.out.printf("%n### %s%n%n%s", setting, benchmark.run(setting));
    }
  }

  private Table run(String setting) throws Exception {
    String standalone = server + "/" + DATABASE;
    return switch (setting) {
      case "assets" -> onMongo(server, standalone, Shape.ASSETS, items, OPERATIONS);
      case "pages" -> onMongo(server, standalone, Shape.PAGES, items, OPERATIONS / 2);
      case "large" -> onMongo(server, standalone, Shape.ASSETS, 10 * items, OPERATIONS / 2);
      case "replica" -> {
        try (ReplicaSet set = MongodProcess.replicaSet(3)) {
          String uri = set.uri().replace("/?", "/" + DATABASE + "?") + "&w=majority";
          // Three servers share the cores, and Oak waits for a majority at every document.
          yield onMongo(set.uri(), uri, Shape.ASSETS, items / 5, OPERATIONS / 10);
        }
      }
      case "sharded" -> onShards(items / 5, OPERATIONS / 15);
      case "latency" -> {
        try (FaultProxy proxy = FaultProxy.to(server)) {
          proxy.delay(Duration.ofMillis(1));
          yield onMongo(server, proxy.uri(DATABASE), Shape.ASSETS, items / 5, OPERATIONS / 10);
        }
      }
      case "embedded" -> onDisk();
      default ->
          throw new IllegalArgumentException("No setting " + setting + "; there are " + SETTINGS);
    };
  }

  private Table onMongo(String direct, String location, Shape shape, int size, int operations)
      throws Exception {
    var table = new Table(Side.OAK, Side.BUNDLOR);
    try (MongoClient client = MongoClients.create(direct)) {
      for (int round = 0; round < rounds; round++) {
        for (Side side : List.of(Side.OAK, Side.BUNDLOR)) {
          clear(client);
          table.add(side, trial(side, shape, size, operations, location));
          table.addBytes(side, storedBytes(client));
        }
        if (location.startsWith(server) && size == items) {
          clear(client);
          Side plain = Side.OAK_UNBUNDLED;
          table.add(plain, trial(plain, shape, size, operations, location, "IMPORT", "WARM_READS"));
        }
      }
      clear(client);
    }
    return table;
  }

  /** The warm-up goes through mongos too, but into databases that stay on one shard. */
  private Table onShards(int size, int operations) throws Exception {
    var table = new Table(Side.OAK, Side.BUNDLOR);
    String[] only = {"IMPORT", "COLD_READS", "COLD_WALK", "COMMITS"};
    try (var cluster = ShardedCluster.withCache(1);
        MongoClient client = MongoClients.create(cluster.uri())) {
      String location = TestMongo.withDatabase(cluster.uri(), DATABASE) + "&w=majority";
      for (int round = 0; round < rounds; round++) {
        for (Side side : List.of(Side.OAK, Side.BUNDLOR)) {
          clear(client);
          cluster.shardByRange(DATABASE.formatted("content"), Assets.shardBounds(size));
          table.add(side, trial(side, Shape.ASSETS, size, operations, location, only));
          table.addBytes(side, storedBytes(client));
        }
      }
    }
    return table;
  }

  private static void clear(MongoClient client) {
    client.listDatabaseNames().into(new ArrayList<>()).stream()
        .filter(name -> name.startsWith(DATABASE.formatted("")))
        .forEach(name -> client.getDatabase(name).drop());
  }

  private static long storedBytes(MongoClient client) {
    return client
        .getDatabase(DATABASE.formatted("content"))
        .runCommand(new Document("dbStats", 1))
        .get("dataSize", Number.class)
        .longValue();
  }

  private Table onDisk() throws Exception {
    var table = new Table(Side.SEGMENT, Side.EMBEDDED);
    for (int round = 0; round < rounds; round++) {
      for (Side side : List.of(Side.SEGMENT, Side.EMBEDDED)) {
        FileUtils.deleteDirectory(work.toFile());
        table.add(side, trial(side, Shape.ASSETS, items, OPERATIONS / 4, work + "/%s"));
        table.addBytes(side, FileUtils.sizeOfDirectory(work.resolve("content").toFile()));
      }
    }
    FileUtils.deleteDirectory(work.toFile());
    return table;
  }

  private List<Figure> trial(
      Side side, Shape shape, int size, int operations, String location, String... only)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of("java", "-Xms3g", "-Xmx3g", "-XX:+AlwaysPreTouch"));
    // Without huge pages, warm reads vary threefold with where the collector has put the cache.
    command.add("-XX:+UseTransparentHugePages");
    command.addAll(List.of("-XX:+UseParallelGC", "-cp", classPath(side)));
    command.addAll(List.of(Trial.class.getName(), side.name(), shape.name()));
    command.addAll(List.of(Integer.toString(size), Integer.toString(operations), location));
    command.addAll(List.of(only));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("The trial of " + side + " failed:\n" + output);
    }
    return output.lines().filter(l -> l.startsWith(Figure.PREFIX)).map(Figure::parse).toList();
  }

  /** The segment store comes with the rest of Oak at its own version. */
  private String classPath(Side side) {
    String own = System.getProperty("java.class.path");
    String jcr = project + "/benchmarks/target/segment/*";
    String oak = project + "/it/oak-export/target/lib/*";
    return side == Side.SEGMENT ? String.join(File.pathSeparator, jcr, oak, own) : own;
  }
}
