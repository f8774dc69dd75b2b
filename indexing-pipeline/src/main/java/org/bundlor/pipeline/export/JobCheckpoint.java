package org.bundlor.pipeline.export;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.api.store.Checkpoints;
import org.bundlor.pipeline.flatfile.StoredFlatFile;
import org.jspecify.annotations.Nullable;

/** The checkpoint of one job: the caller's, which is only watched, or one of the job's own. */
final class JobCheckpoint {
  /** How long a killed job can be resumed. Garbage collection spares as much by default anyway. */
  private static final Duration LIFETIME = Duration.ofHours(24);

  private static final Duration KEPT_LIFETIME = Duration.ofDays(7);
  private static final Duration RENEW_AFTER = Duration.ofMinutes(10);

  private final Checkpoints checkpoints;
  private final Checkpoint checkpoint;
  private final ExportRequest request;
  private final Progress progress;
  private boolean lost;

  private JobCheckpoint(
      Checkpoints checkpoints, Checkpoint checkpoint, ExportRequest request, Progress progress) {
    this.checkpoints = checkpoints;
    this.checkpoint = checkpoint;
    this.request = request;
    this.progress = progress;
  }

  /** Finds or creates the checkpoint, and leaves in {@code work} only what belongs to this job. */
  static JobCheckpoint acquire(
      Checkpoints checkpoints,
      ExportRequest request,
      @Nullable StoredFlatFile older,
      WorkDirectory work,
      Progress progress)
      throws IOException {
    String given = request.checkpoint();
    Checkpoint callers = given == null ? null : requireLive(checkpoints, given);
    String arguments = WorkDirectory.arguments(request, older);
    WorkDirectory.Job earlier = work.job();
    if (earlier != null) {
      Optional<Checkpoint> left =
          checkpoints.find(earlier.checkpoint()).filter(earlier::isAt).filter(c -> !hasExpired(c));
      if (left.isPresent() && earlier.arguments().equals(arguments)) {
        progress.note("Continuing the interrupted export of checkpoint " + earlier.checkpoint());
        return new JobCheckpoint(checkpoints, left.get(), request, progress);
      }
      if (left.isPresent() && earlier.ownsCheckpoint() && !earlier.checkpoint().equals(given)) {
        checkpoints.release(earlier.checkpoint());
      }
      progress.note("Discarding unfinished work for other arguments or a lost checkpoint");
    }
    work.clear();
    Checkpoint checkpoint =
        callers != null
            ? callers
            : checkpoints.create(LIFETIME, Map.of("creator", "bundlor export"));
    JobCheckpoint acquired = new JobCheckpoint(checkpoints, checkpoint, request, progress);
    try {
      work.begin(
          new WorkDirectory.Job(
              arguments, checkpoint.name(), checkpoint.revisions().toString(), given == null));
    } catch (IOException e) {
      acquired.abandon();
      throw e;
    }
    return acquired;
  }

  Checkpoint checkpoint() {
    return checkpoint;
  }

  /** Fails if garbage collection may have passed the checkpoint, and extends the job's own. */
  void verify() {
    Optional<Checkpoint> current = checkpoints.find(checkpoint.name());
    if (current.isEmpty() || hasExpired(current.get())) {
      lost = true;
      throw new BundlorException(
          ("Checkpoint %s %s during the export, so its content may no longer be complete. Export"
                  + " again, at a checkpoint that outlives the job or without naming one.")
              .formatted(checkpoint.name(), current.isEmpty() ? "was released" : "expired"));
    }
    Instant due = current.get().expires().minus(LIFETIME).plus(RENEW_AFTER);
    if (isOwn() && Instant.now().isAfter(due)) {
      checkpoints.renew(checkpoint.name(), LIFETIME);
    }
  }

  /** After success: releases the job's own checkpoint, or gives it time if it is to be kept. */
  void complete() {
    if (isOwn()) {
      String name = checkpoint.name();
      attempt(
          request.keepCheckpoint()
              ? () -> checkpoints.renew(name, KEPT_LIFETIME)
              : () -> checkpoints.release(name));
    }
  }

  /** After a failure: releases the job's own checkpoint. Returns whether the checkpoint is gone. */
  boolean abandon() {
    return (isOwn() && attempt(() -> checkpoints.release(checkpoint.name()))) || lost;
  }

  private boolean attempt(Runnable change) {
    boolean interrupted = Thread.interrupted();
    try {
      change.run();
      return true;
    } catch (BundlorException e) {
      progress.note(
          "Checkpoint %s stays until it expires within a day: %s"
              .formatted(checkpoint.name(), e.getMessage()));
      return false;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean isOwn() {
    return request.checkpoint() == null;
  }

  private static Checkpoint requireLive(Checkpoints checkpoints, String name) {
    Checkpoint checkpoint =
        checkpoints
            .find(name)
            .orElseThrow(
                () ->
                    new BundlorException(
                        ("The repository has no checkpoint '%s'. 'checkpoint list' shows those it"
                                + " has; without --checkpoint the export takes its own.")
                            .formatted(name)));
    if (hasExpired(checkpoint)) {
      throw new BundlorException(
          ("Checkpoint %s expired at %s, so its content may no longer be complete. Create a new"
                  + " one, or leave out --checkpoint.")
              .formatted(name, checkpoint.expires()));
    }
    return checkpoint;
  }

  private static boolean hasExpired(Checkpoint checkpoint) {
    return !checkpoint.expires().isAfter(Instant.now());
  }
}
