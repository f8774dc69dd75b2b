package org.bundlor.launcher;

import java.io.PrintWriter;
import java.nio.file.Path;
import org.bundlor.api.export.DocumentSource;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.export.ExportResult;
import org.bundlor.api.export.Exporter;
import org.bundlor.api.export.Plan;
import org.bundlor.download.MongoDownloader;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.pipeline.export.ExportSettings;
import org.bundlor.pipeline.export.PipelinedExporter;
import org.bundlor.pipeline.flatfile.StoredFlatFile;
import org.bundlor.pipeline.source.StoreSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "export",
    sortOptions = false,
    description = {
      "Writes a checkpoint's content as Oak's sorted flat file.",
      "It changes nothing but its own checkpoint. After a kill, the same command continues."
    })
final class ExportCommand extends StoreCommand {
  private static final int MAX_THREADS = 256;

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "The folder to write. An export in it is replaced once the new one is whole.")
  Path directory;

  @Mixin final ExportOptions options = new ExportOptions();

  @Option(
      names = "--since",
      paramLabel = "DIR",
      description = "Starts from this older export, and downloads only what has changed.")
  @Nullable Path since;

  @Option(
      names = "--plan",
      paramLabel = "id|modified",
      description = "Reads MongoDB by ranges of _id (the default, and faster) or by _modified.")
  Plan plan = Plan.ID;

  @Option(names = "--rate", paramLabel = "MIB", description = "Downloads at most MIB MiB a second.")
  @Nullable Double rate;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Partitions that run at once. Default: by cores and heap.")
  @Nullable Integer threads;

  /** The exporter for the command's store. */
  static Exporter exporter(Wiring wiring, ExportSettings settings) {
    DocumentSource source =
        wiring.location() instanceof StoreLocation.Mongo mongo
            ? new MongoDownloader(mongo.uri())
            : new StoreSource(wiring.documents());
    return new PipelinedExporter(source, wiring.checkpoints(), settings);
  }

  @Override
  Access access() {
    return options.checkpoint == null ? Access.WRITE : Access.READ;
  }

  @Override
  void run(Wiring wiring, PrintWriter out) {
    ExportSettings settings = settings();
    options.check();
    ExportRequest request;
    try (BundlorNodeStore reader = wiring.reader()) {
      request = options.request(reader.getRoot(), directory).withPlan(plan).withSince(since);
    }
    ExportResult result = exporter(wiring, settings).export(request, wiring.progress());
    wiring.progress().idle();
    options.print(
        StoredFlatFile.open(result.file().directory()).manifest(),
        file -> directory.resolve(file).toString(),
        out);
  }

  private ExportSettings settings() {
    if (threads != null && (threads < 1 || threads > MAX_THREADS)) {
      throw wrongCall("--threads must be between 1 and " + MAX_THREADS + ".");
    }
    long bytesPerSecond = rate == null ? 0 : (long) (rate * (1 << 20));
    if (rate != null && bytesPerSecond <= 0) {
      throw wrongCall("--rate must be above 0. Leave it out for no limit.");
    }
    return (threads == null ? ExportSettings.defaults() : ExportSettings.withThreads(threads))
        .withBytesPerSecond(bytesPerSecond);
  }
}
