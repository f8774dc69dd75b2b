package org.bundlor.benchmarks.reindex;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.bundlor.benchmarks.Cost;
import org.bundlor.benchmarks.reindex.Contenders.Result;
import org.bundlor.benchmarks.reindex.Fixtures.Fixture;

/**
 * Times whole reindexing jobs in the order given, and prints tables in Markdown. Arguments: {@code
 * SERVER_URI PROJECT WORK [ASSETS FILES [RUN...]]}. Naming a run again gives it another round.
 */
public final class ReindexBenchmark {
  private enum Run {
    ASSETS,
    OAK_RUN,
    DISK,
    S3,
    WARM,
    OAK_PREFETCH,
    OAK_TUNED,
    OAK_PLAIN,
    TENFOLD_ASSETS,
    TENFOLD_FILES;

    String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static Run labelled(String label) {
      List<String> labels = Stream.of(values()).map(Run::label).toList();
      if (!labels.contains(label)) {
        throw new IllegalArgumentException("The runs are " + labels);
      }
      return values()[labels.indexOf(label)];
    }
  }

  private record Ratio(Run dividend, Run divisor, String target) {}

  private static final List<Ratio> RATIOS =
      List.of(
          new Ratio(Run.OAK_RUN, Run.ASSETS, "at least 3"),
          new Ratio(Run.S3, Run.DISK, "at most 1.15"),
          new Ratio(Run.OAK_PREFETCH, Run.S3, "at least 3"),
          new Ratio(Run.OAK_TUNED, Run.S3, ""),
          new Ratio(Run.OAK_PLAIN, Run.S3, ""),
          new Ratio(Run.OAK_PREFETCH, Run.WARM, "at least 10"),
          new Ratio(Run.TENFOLD_ASSETS, Run.ASSETS, "at most 12"),
          new Ratio(Run.TENFOLD_FILES, Run.S3, "at most 12"));

  private static final String ALL_RUNS =
      "assets oak-run assets disk s3 warm oak-prefetch disk s3 warm oak-tuned disk s3 warm assets"
          + " tenfold-assets tenfold-files oak-plain";

  private final Fixtures fixtures;
  private final DistantS3 s3;
  private final Contenders contenders;
  private final int assets;
  private final int files;
  private final Map<Run, List<Cost>> costs = new EnumMap<>(Run.class);
  private final Map<Run, String> traffic = new EnumMap<>(Run.class);
  private final Map<String, Contents> firstContents = new HashMap<>();
  private Fixture inTextCache;

  private ReindexBenchmark(
      Fixtures fixtures, DistantS3 s3, Contenders contenders, int assets, int files) {
    this.fixtures = fixtures;
    this.s3 = s3;
    this.contenders = contenders;
    this.assets = assets;
    this.files = files;
  }

  public static void main(String[] args) throws Exception {
    Stream<String> labels =
        args.length > 5 ? Stream.of(args).skip(5) : Stream.of(ALL_RUNS.split(" "));
    List<Run> runs = labels.map(Run::labelled).toList();
    Path project = Path.of(args[1]);
    Path work = Files.createDirectories(Path.of(args[2]).toAbsolutePath());
    try (var fixtures = new Fixtures(args[0], project, work);
        var s3 = new DistantS3()) {
      var benchmark =
          new ReindexBenchmark(
              fixtures,
              s3,
              new Contenders(project, work),
              args.length > 3 ? Integer.parseInt(args[3]) : 200_000,
              args.length > 4 ? Integer.parseInt(args[4]) : 5_000);
      for (Run run : runs) {
        benchmark.fixtureFor(run);
      }
      for (Run run : runs) {
        benchmark.measure(run);
      }
      benchmark.print();
    }
  }

  private Fixture fixtureFor(Run run) throws Exception {
    return switch (run) {
      case ASSETS, OAK_RUN -> fixtures.assets(assets);
      case TENFOLD_ASSETS -> fixtures.tenfoldAssets(assets);
      case TENFOLD_FILES -> fixtures.files(10 * files);
      default -> fixtures.files(files);
    };
  }

  private void measure(Run run) throws Exception {
    Fixture fixture = fixtureFor(run);
    if (run == Run.WARM && !fixture.equals(inTextCache)) {
      contenders.bundlorOnDisk(cold(fixture));
    }
    Result result =
        switch (run) {
          case ASSETS, TENFOLD_ASSETS -> contenders.bundlorOnDisk(fixtures.withoutIndex(fixture));
          case OAK_RUN -> contenders.oakRun(fixtures.withoutIndex(fixture));
          case DISK -> contenders.bundlorOnDisk(cold(fixture));
          case S3, TENFOLD_FILES -> contenders.bundlorOnS3(cold(fixture), s3);
          case WARM -> contenders.bundlorOnS3(fixtures.scratchCopy(fixture), s3);
          case OAK_PREFETCH -> contenders.oakHarness(fixture, s3, 4, 32);
          case OAK_TUNED -> contenders.oakHarness(fixture, s3, 64, 256);
          case OAK_PLAIN -> contenders.oakHarness(fixture, s3, 0, 0);
        };
    Contents first = firstContents.computeIfAbsent(fixture.database(), name -> result.contents());
    if (!first.equals(result.contents())) {
      throw new IllegalStateException("The indexes differ: " + first + ", " + result.contents());
    }
    costs.computeIfAbsent(run, key -> new ArrayList<>()).add(result.cost());
    String requests = s3.takeTraffic();
    if (run == Run.WARM && !requests.startsWith("0,")) {
      throw new IllegalStateException("Binaries were read despite the text cache: " + requests);
    }
    traffic.put(run, requests);
    System.err.println(row(run, List.of(result.cost())));
  }

  /** A copy of the fixture, whose text Bundlor has yet to extract. */
  private Fixture cold(Fixture fixture) throws Exception {
    contenders.emptyTextCache();
    inTextCache = fixture;
    return fixtures.scratchCopy(fixture);
  }

  private void print() {
    System.out.println(
        "| Run | Time | Processor seconds | Peak resident MiB | Binaries in S3: GET, HEAD, PUT |");
    System.out.println("|---|---|---|---|---|");
    costs.forEach((run, rounds) -> System.out.println(row(run, rounds)));
    System.out.println("\n| Ratio of times | Measured | Target |\n|---|---|---|");
    for (Ratio ratio : RATIOS) {
      if (costs.containsKey(ratio.dividend()) && costs.containsKey(ratio.divisor())) {
        System.out.printf(
            Locale.ROOT,
            "| %s / %s | %.2f | %s |%n",
            ratio.dividend().label(),
            ratio.divisor().label(),
            Cost.median(costs.get(ratio.dividend())).seconds()
                / Cost.median(costs.get(ratio.divisor())).seconds(),
            ratio.target());
      }
    }
  }

  private String row(Run run, List<Cost> rounds) {
    Cost median = Cost.median(rounds);
    return String.format(
        Locale.ROOT,
        "| %s | %s | %.0f | %,d | %s |",
        run.label(),
        Cost.times(rounds),
        median.processorSeconds(),
        median.peakMiB(),
        traffic.get(run));
  }
}
