package org.bundlor.launcher;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.bundlor.api.Progress;
import org.bundlor.api.index.BuildReport;
import org.bundlor.api.index.TextReport;
import org.bundlor.api.prefetch.PrefetchReport;
import org.bundlor.lucene.TextSettings;
import org.bundlor.prefetch.PrefetchSettings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a reindex fetches binaries and gets their text. */
final class BinaryOptions {
  @Option(names = "--no-prefetch", description = "Fetches each binary only when it is needed.")
  boolean noPrefetch;

  @Option(
      names = "--prefetch-suffix",
      paramLabel = "TEXT",
      description = "Fetches ahead only for nodes whose path ends so. Default: for all.")
  String suffix = PrefetchSettings.DEFAULTS.suffix();

  @Option(
      names = "--prefetch-index",
      paramLabel = "PATH",
      converter = NodePath.class,
      description = "Fetches ahead for this index; may be repeated. Default: for all.")
  List<String> indexes = new ArrayList<>();

  @Option(
      names = "--prefetch-threads",
      paramLabel = "N",
      description = "The most transfers that run at once. Default: ${DEFAULT-VALUE}")
  int transfers = PrefetchSettings.DEFAULTS.threads();

  @Option(
      names = "--prefetch-blobs",
      paramLabel = "N",
      description = "Binaries that may lie ahead of the indexer. Default: ${DEFAULT-VALUE}")
  int windowBlobs = PrefetchSettings.DEFAULTS.windowBlobs();

  @Option(
      names = "--prefetch-mib",
      paramLabel = "N",
      description = "MiB that may lie ahead of the indexer. Default: ${DEFAULT-VALUE}")
  int windowMiB = PrefetchSettings.DEFAULTS.windowMiB();

  @Option(
      names = "--text-cache",
      paramLabel = "DIR",
      description = "Keeps extracted text for the next reindex. Default: text-cache in --home.")
  @Nullable Path cache;

  @Option(names = "--no-text-cache", description = "Neither reads nor writes the text cache.")
  boolean noCache;

  @Option(
      names = "--text-cache-mib",
      paramLabel = "N",
      description = "The most that the text cache holds. Default: ${DEFAULT-VALUE}")
  int cacheMiB = TextSettings.DEFAULTS.cacheMiB();

  @Option(
      names = "--pre-extracted-text",
      paramLabel = "DIR",
      description = "Takes text from a folder that 'oak-run tika' has filled.")
  @Nullable Path preExtracted;

  @Option(
      names = "--text-threads",
      paramLabel = "N",
      description = "Documents that are parsed at once. Default: one for each core, up to 8.")
  int parsers = TextSettings.DEFAULTS.threads();

  @Option(
      names = "--text-heap-mib",
      paramLabel = "N",
      description = "The heap of a parser's JVM. Default: ${DEFAULT-VALUE}")
  int heapMiB = TextSettings.DEFAULTS.heapMiB();

  @Option(
      names = "--text-seconds",
      paramLabel = "N",
      description = "How long one document may be parsed. Default: ${DEFAULT-VALUE}")
  int seconds = (int) TextSettings.DEFAULTS.timeLimit().toSeconds();

  @Mixin final HomeOption home = new HomeOption();

  /** Empty without a prefetch. A value out of range gives an {@code IllegalArgumentException}. */
  Optional<PrefetchSettings> prefetch() {
    var settings =
        new PrefetchSettings(suffix, Set.copyOf(indexes), transfers, windowBlobs, windowMiB);
    return noPrefetch ? Optional.empty() : Optional.of(settings);
  }

  /** A value out of range gives an {@code IllegalArgumentException}. */
  TextSettings text(StoreLocation store) {
    Path folder =
        cache == null ? home.of(store).directory().resolve(TextSettings.CACHE_NAME) : cache;
    return new TextSettings(
        noCache ? null : folder,
        cacheMiB,
        preExtracted,
        parsers,
        heapMiB,
        Duration.ofSeconds(seconds));
  }

  /** Says nothing of a job that read no binary. */
  static void print(BuildReport build, Progress progress) {
    PrefetchReport prefetch = build.prefetch();
    if (prefetch != null && prefetch.fetched() + prefetch.skips() > 0) {
      progress.note(
          "Prefetch: %d binaries of %.1f MiB; %d hits, %d misses, %d skips; waited %.1f s"
              .formatted(
                  prefetch.fetched(),
                  prefetch.bytes() / (1024.0 * 1024),
                  prefetch.hits(),
                  prefetch.misses(),
                  prefetch.skips(),
                  prefetch.waited().toMillis() / 1000.0));
    }
    TextReport text = build.text();
    if (text.parsed() + text.cached() + text.preExtracted() > 0) {
      progress.note(
          "Text: %d binaries parsed, %d from the cache, %d pre-extracted; waited %.1f s"
              .formatted(
                  text.parsed(),
                  text.cached(),
                  text.preExtracted(),
                  text.waited().toMillis() / 1000.0));
    }
  }
}
