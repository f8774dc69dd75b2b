package org.bundlor.spark;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.LongAccumulator;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.export.Download;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.export.Partition;
import org.bundlor.api.store.Checkpoints;
import org.bundlor.download.MongoDownloader;
import org.bundlor.pipeline.export.Basis;
import org.bundlor.pipeline.export.PhaseTimes;
import org.bundlor.pipeline.flatfile.Json;
import org.bundlor.pipeline.flatfile.Manifest;
import org.bundlor.pipeline.flatfile.Publisher;
import org.bundlor.pipeline.flatfile.Section;
import org.bundlor.pipeline.job.JobCheckpoint;

/** The driver's part of one export: hold the checkpoint, plan, wait for Spark, join, publish. */
final class SparkExportJob {
  private static final int CHECKPOINT_WATCH_SECONDS = 5;

  private final JavaSparkContext spark;
  private final StoreAddress store;
  private final long partitionBytes;
  private final OutputFolder output;
  private final Progress progress = new LoggedProgress();

  SparkExportJob(
      JavaSparkContext spark, StoreAddress store, long partitionBytes, OutputFolder output) {
    this.spark = spark;
    this.store = store;
    this.partitionBytes = partitionBytes;
    this.output = output;
  }

  Manifest run(ExportRequest request, Checkpoints checkpoints) throws IOException {
    String given = request.checkpoint();
    JobCheckpoint checkpoint =
        given == null
            ? JobCheckpoint.create(checkpoints, Map.of("creator", "bundlor export"), progress)
            : JobCheckpoint.supplied(checkpoints, given, progress);
    boolean keep = false;
    try {
      Manifest manifest = export(request, checkpoint);
      keep = request.keepCheckpoint();
      return manifest;
    } finally {
      if (keep) {
        checkpoint.keep();
      } else {
        checkpoint.release();
      }
    }
  }

  private Manifest export(ExportRequest request, JobCheckpoint checkpoint) throws IOException {
    PhaseTimes times = new PhaseTimes();
    Basis basis;
    List<Partition> plan;
    try (Download download = new MongoDownloader(store.uri()).open(progress)) {
      basis = Basis.read(request, checkpoint.checkpoint(), download);
      plan = download.plan(request.scope(), request.plan(), partitionBytes);
    }
    times.endPhase("plan");

    LongAccumulator documents = spark.sc().longAccumulator("documents");
    PathRanges ranges = new PathRanges(plan, basis.contents().order());
    // Spark would hand these to Kryo, which cannot make records.
    List<byte[]> partitions = plan.stream().map(SerializationUtils::serialize).toList();
    Future<List<String>> stages =
        spark
            .parallelize(partitions, partitions.size())
            .flatMapToPair(new DownloadTask(store, basis, output.workFolder(), documents))
            .repartitionAndSortWithinPartitions(ranges, ranges)
            .mapPartitions(new RangeTask(output.workFolder(), request.compression()))
            .collectAsync();
    List<String> parts = await(stages, checkpoint);
    times.endPhase("tasks");

    Manifest manifest =
        new Manifest(
            basis.contents(),
            output.join(Section.MAIN, request.compression(), parts),
            output.join(Section.SIDE, request.compression(), parts));
    times.endPhase("join");

    Json.write(
        output.localFolder().resolve(Publisher.SUMMARY_FILE),
        Json.object(
            "checkpoint", basis.contents().checkpoint(),
            "nodes", manifest.mainNodes(),
            "sideNodes", manifest.sideNodes(),
            "documents", documents.sum(),
            "partitions", plan.size(),
            "ranges", ranges.numPartitions(),
            "seconds", times.toJson()));
    checkpoint.verify();
    output.publish(manifest);
    return manifest;
  }

  private static <T> T await(Future<T> stages, JobCheckpoint checkpoint) {
    try {
      while (true) {
        try {
          return stages.get(CHECKPOINT_WATCH_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException stillRunning) {
          checkpoint.watch();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BundlorException("The export was interrupted before it was complete.", e);
    } catch (ExecutionException e) {
      BundlorException explained = ExceptionUtils.throwableOfType(e, BundlorException.class);
      throw explained != null
          ? explained
          : new BundlorException(
              "Spark gave up the export, and its log has more: "
                  + ExceptionUtils.getRootCauseMessage(e),
              e);
    } finally {
      stages.cancel(true);
    }
  }
}
