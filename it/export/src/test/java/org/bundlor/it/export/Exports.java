package org.bundlor.it.export;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.bundlor.api.Progress;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.export.ExportResult;
import org.bundlor.api.mongo.MongoUri;
import org.bundlor.api.store.Checkpoints;
import org.bundlor.download.MongoDownloader;
import org.bundlor.impl.checkpoint.StoredCheckpoints;
import org.bundlor.mongo.MongoDocumentStore;
import org.bundlor.pipeline.export.ExportSettings;
import org.bundlor.pipeline.export.PipelinedExporter;
import org.bundlor.testing.FlatFiles;

/**
 * Exports from one MongoDB database, with so little memory that a small one has many partitions.
 */
final class Exports implements AutoCloseable {
  static final Set<String> PREFERRED = Set.of("jcr:content", "metadata");
  static final long DAY = Duration.ofDays(1).toMillis();

  private final MongoDocumentStore store;
  Checkpoints checkpoints;
  MongoDownloader downloader;
  ExportSettings settings = new ExportSettings(2, 512 << 10, 0, Duration.ofMillis(200));

  Exports(String uri) {
    store = MongoDocumentStore.open(uri);
    checkpoints = new StoredCheckpoints(store);
    downloader = new MongoDownloader(MongoUri.parse(uri));
  }

  static ExportRequest request(Path directory, String checkpoint) {
    return ExportRequest.to(directory).withCheckpoint(checkpoint).withPreferredNames(PREFERRED);
  }

  static Path file(Path directory) {
    return directory.resolve(FlatFiles.NAME);
  }

  static List<String> paths(Path directory) {
    return FlatFiles.lines(file(directory)).stream()
        .map(line -> line.substring(0, line.indexOf('|')))
        .toList();
  }

  ExportResult run(ExportRequest request) {
    return run(request, Progress.NONE);
  }

  ExportResult run(ExportRequest request, Progress progress) {
    return new PipelinedExporter(downloader, checkpoints, settings).export(request, progress);
  }

  @Override
  public void close() {
    store.close();
  }
}
