package org.bundlor.pipeline.export;

import static org.bundlor.pipeline.export.PhaseTimes.seconds;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.bundlor.api.Progress;
import org.bundlor.pipeline.flatfile.Json;
import org.bundlor.pipeline.flatfile.Manifest;
import org.bundlor.pipeline.flatfile.Publisher;

/** What one run of a job did and where its time went. Any thread may add to the counters. */
final class Statistics {
  final LongAdder partitions = new LongAdder();
  final LongAdder resumedPartitions = new LongAdder();
  final LongAdder runs = new LongAdder();
  final LongAdder documents = new LongAdder();
  final LongAdder documentBytes = new LongAdder();
  final LongAdder lookups = new LongAdder();
  final LongAdder lookedUpDocuments = new LongAdder();
  final LongAdder workerNanos = new LongAdder();
  final LongAdder waitNanos = new LongAdder();
  final LongAdder lookupNanos = new LongAdder();
  final LongAdder sortNanos = new LongAdder();

  final PhaseTimes phases = new PhaseTimes();

  /** The export is complete by now, so a failure here is only worth a note. */
  void write(Path directory, Manifest manifest, ExportSettings settings, Progress progress) {
    long transformNanos = workerNanos.sum() - waitNanos.sum() - lookupNanos.sum() - sortNanos.sum();
    Map<String, Object> workers =
        Json.object(
            "waitingForDocuments", seconds(waitNanos.sum()),
            "lookups", seconds(lookupNanos.sum()),
            "transform", seconds(transformNanos),
            "sortAndCompress", seconds(sortNanos.sum()));
    Map<String, Object> summary =
        Json.object(
            "checkpoint", manifest.contents().checkpoint(),
            "nodes", manifest.mainNodes(),
            "sideNodes", manifest.sideNodes(),
            "documents", documents.sum(),
            "documentBytes", documentBytes.sum(),
            "lookups", lookups.sum(),
            "lookedUpDocuments", lookedUpDocuments.sum(),
            "partitions", partitions.sum(),
            "resumedPartitions", resumedPartitions.sum(),
            "runs", runs.sum(),
            "threads", settings.threads(),
            "seconds", phases.toJson(),
            "workerSeconds", workers);
    try {
      Json.write(directory.resolve(Publisher.SUMMARY_FILE), summary);
    } catch (IOException e) {
      progress.note(
          "The export is complete, but " + Publisher.SUMMARY_FILE + " is not: " + e.getMessage());
    }
  }
}
