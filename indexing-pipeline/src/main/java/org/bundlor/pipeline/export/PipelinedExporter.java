package org.bundlor.pipeline.export;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.export.DocumentSource;
import org.bundlor.api.export.Download;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.export.ExportResult;
import org.bundlor.api.export.Exporter;
import org.bundlor.api.flatfile.FlatFile;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.api.store.Checkpoints;
import org.bundlor.format.FormatException;
import org.bundlor.pipeline.flatfile.DamagedFileException;
import org.bundlor.pipeline.flatfile.Manifest;
import org.bundlor.pipeline.flatfile.Publisher;
import org.bundlor.pipeline.flatfile.StoredFlatFile;
import org.bundlor.pipeline.job.JobCheckpoint;
import org.jspecify.annotations.Nullable;

/** The exporter. It owns a job's folder and checkpoint, and decides what a failure leaves. */
public final class PipelinedExporter implements Exporter {
  private final DocumentSource source;
  private final Checkpoints checkpoints;
  private final ExportSettings settings;

  public PipelinedExporter(DocumentSource source, Checkpoints checkpoints) {
    this(source, checkpoints, ExportSettings.defaults());
  }

  public PipelinedExporter(
      DocumentSource source, Checkpoints checkpoints, ExportSettings settings) {
    this.source = source;
    this.checkpoints = checkpoints;
    this.settings = settings;
  }

  @Override
  public FlatFile open(Path directory) {
    return StoredFlatFile.open(directory);
  }

  @Override
  public String repository() {
    try (Download download = source.open(Progress.NONE)) {
      return Basis.repository(Basis.root(download));
    }
  }

  @Override
  public ExportResult export(ExportRequest request, Progress progress) {
    Statistics statistics = new Statistics();
    progress.phase("Planning", "partitions", Progress.UNKNOWN);
    StoredFlatFile older = request.since() == null ? null : StoredFlatFile.open(request.since());
    if (older != null) {
      Increment.requireSameSelection(older, request);
    }
    try (WorkDirectory work = WorkDirectory.lock(request.directory())) {
      Publisher.requireNoForeignFiles(request.directory());
      JobCheckpoint checkpoint = acquire(request, older, work, progress);
      Manifest manifest;
      try (Download download = source.open(progress)) {
        manifest =
            new ExportJob(request, settings, checkpoint, download, work, progress, statistics)
                .run(older);
      } catch (IOException | RuntimeException | Error e) {
        // Partitions are of use only with their checkpoint, and one of the job's own must not stay.
        if (checkpoint.release() || e instanceof DamagedFileException) {
          work.discardQuietly(e);
        }
        throw e;
      }
      if (request.keepCheckpoint()) {
        checkpoint.keep();
      } else {
        checkpoint.release();
      }
      work.clear();
      statistics.write(request.directory(), manifest, settings, progress);
      return new ExportResult(
          StoredFlatFile.open(request.directory()),
          manifest.sideNodes(),
          statistics.documents.sum(),
          statistics.resumedPartitions.intValue());
    } catch (IOException e) {
      throw failure(request, e);
    } catch (FormatException e) {
      throw new BundlorException(
          "Cannot export: %s. Run 'check' on the repository.".formatted(e.getMessage()), e);
    }
  }

  /** Finds or creates the checkpoint, and leaves in {@code work} only what belongs to this job. */
  private JobCheckpoint acquire(
      ExportRequest request, @Nullable StoredFlatFile older, WorkDirectory work, Progress progress)
      throws IOException {
    String given = request.checkpoint();
    JobCheckpoint callers =
        given == null ? null : JobCheckpoint.supplied(checkpoints, given, progress);
    String arguments = WorkDirectory.arguments(request, older);
    WorkDirectory.Job earlier = work.job();
    if (earlier != null) {
      Optional<Checkpoint> left =
          checkpoints
              .find(earlier.checkpoint())
              .filter(earlier::isAt)
              .filter(c -> !JobCheckpoint.hasExpired(c));
      if (left.isPresent() && earlier.arguments().equals(arguments)) {
        progress.note("Continuing the interrupted export of checkpoint " + earlier.checkpoint());
        return new JobCheckpoint(checkpoints, left.get(), given == null, progress);
      }
      if (left.isPresent() && earlier.ownsCheckpoint() && !earlier.checkpoint().equals(given)) {
        checkpoints.release(earlier.checkpoint());
      }
      progress.note("Discarding unfinished work for other arguments or a lost checkpoint");
    }
    work.clear();
    JobCheckpoint acquired =
        callers != null
            ? callers
            : JobCheckpoint.create(checkpoints, Map.of("creator", "bundlor export"), progress);
    Checkpoint checkpoint = acquired.checkpoint();
    try {
      work.begin(
          new WorkDirectory.Job(
              arguments, checkpoint.name(), checkpoint.revisions().toString(), acquired.isOwn()));
    } catch (IOException e) {
      acquired.release();
      throw e;
    }
    return acquired;
  }

  private static BundlorException failure(ExportRequest request, IOException e) {
    if (Thread.currentThread().isInterrupted()) {
      return new BundlorException("The export was interrupted before it was complete.", e);
    }
    if (e instanceof DamagedFileException) {
      return new BundlorException(
          "Cannot export: %s. Export again, without using that file.".formatted(e.getMessage()), e);
    }
    String cause = e.getMessage();
    if (e instanceof AccessDeniedException) {
      cause = "no permission to write " + cause;
    } else if (e instanceof FileAlreadyExistsException) {
      cause += " is not a folder";
    }
    return new BundlorException(
        "Cannot write the export to %s: %s. Free some space or choose another folder, and run it again."
            .formatted(request.directory(), cause),
        e);
  }
}
