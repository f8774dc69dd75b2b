package org.bundlor.benchmarks.scaling;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.FutureTask;
import org.bundlor.benchmarks.Cost;
import org.bundlor.benchmarks.reindex.Contenders;
import org.bundlor.benchmarks.reindex.Fixtures;
import org.bundlor.benchmarks.reindex.Fixtures.Fixture;
import org.bundlor.benchmarks.scaling.StageMeter.Measurement;

/**
 * Reindexes a tenth of the assets, all of them and ten times as many, and prints the cost of each
 * stage in Markdown. Arguments: {@code SERVER_URI PROJECT WORK [ASSETS]}.
 */
public final class ScalingBenchmark {
  private static final double MIB = 1 << 20;
  private static final double GIB = 1 << 30;
  private static final double HOUR = 3600;

  private record Run(int assets, Cost cost, Measurement measured) {}

  private ScalingBenchmark() {}

  public static void main(String[] args) throws Exception {
    Path project = Path.of(args[1]);
    Path work = Files.createDirectories(Path.of(args[2]).toAbsolutePath());
    int assets = args.length > 3 ? Integer.parseInt(args[3]) : 200_000;
    var contenders = new Contenders(project, work);
    List<Run> runs = new ArrayList<>();
    try (var fixtures = new Fixtures(args[0], project, work);
        MongoClient mongo = MongoClients.create(args[0])) {
      for (Fixture fixture :
          List.of(
              fixtures.assets(assets / 10),
              fixtures.assets(assets),
              fixtures.tenfoldAssets(assets))) {
        Run run = measure(fixtures.withoutIndex(fixture), contenders, mongo);
        runs.add(run);
        heading("Per million nodes, at %,d nodes", run.measured().nodes());
        printStages(run.measured(), 1e6, 1, "s", MIB, "MiB");
      }
    }
    heading("Whole jobs");
    printJobs(runs);
    Measurement largest = runs.get(runs.size() - 1).measured();
    for (long nodes : List.of(100_000_000L, 1_000_000_000L)) {
      heading(
          "Projection to %,d nodes, with a work folder of %,.0f GiB",
          nodes, largest.folderBytes() / GIB * nodes / largest.nodes());
      printStages(largest, (double) nodes, HOUR, "h", GIB, "GiB");
    }
  }

  private static Run measure(Fixture fixture, Contenders contenders, MongoClient mongo)
      throws Exception {
    var meter = new FutureTask<>(new StageMeter(mongo, contenders.log(), contenders.folder()));
    Thread thread = new Thread(meter, "meter");
    thread.setDaemon(true);
    thread.start();
    Cost cost = contenders.bundlorOnDisk(fixture).cost();
    return new Run(fixture.documents(), cost, meter.get());
  }

  private static void printJobs(List<Run> runs) {
    line(
        "| Assets | Nodes | Documents | Time | Processor seconds | Peak resident MiB"
            + " | Peak work folder MiB |");
    line("|---|---|---|---|---|---|---|");
    for (Run run : runs) {
      line(
          "| %,d | %,d | %,d | %.1f s | %.0f | %,d | %,.0f |",
          run.assets(),
          run.measured().nodes(),
          run.measured().documents(),
          run.cost().seconds(),
          run.cost().processorSeconds(),
          run.cost().peakMiB(),
          run.measured().folderBytes() / MIB);
    }
  }

  /** Prints what the job would use, in proportion, for that many nodes. */
  private static void printStages(
      Measurement job, double nodes, double seconds, String time, double bytes, String size) {
    line(
        "| Stage | Time, %1$s | CPU, %1$s | MongoDB's CPU, %1$s | MongoDB's share | Network, %2$s"
            + " | Written, %2$s | MongoDB's reads, %2$s |",
        time, size);
    line("|---|---|---|---|---|---|---|---|");
    Usage total = Usage.NONE;
    for (Stage stage : Stage.values()) {
      Usage usage = job.stages().getOrDefault(stage, Usage.NONE).times(nodes / job.nodes());
      printStage(stage.label(), usage, seconds, bytes);
      total = total.plus(usage);
    }
    printStage("All", total, seconds, bytes);
  }

  private static void printStage(String label, Usage usage, double seconds, double bytes) {
    line(
        "| %s | %s | %.2f | %.2f | %.0f%% | %,.1f | %,.1f | %,.1f |",
        label,
        usage.seconds() == 0 ? "" : String.format(Locale.ROOT, "%.2f", usage.seconds() / seconds),
        usage.cpuSeconds() / seconds,
        usage.mongoCpuSeconds() / seconds,
        100 * usage.mongoShare(),
        usage.networkBytes() / bytes,
        usage.writtenBytes() / bytes,
        usage.mongoReadBytes() / bytes);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not a dependency.
  private static void heading(String format, Object... values) {
    System.out.printf(Locale.ROOT, "%n### " + format + "%n%n", values);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void line(String format, Object... values) {
    System.out.printf(Locale.ROOT, format + "%n", values);
  }
}
