package org.bundlor.pipeline.job;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.api.store.Checkpoints;
import org.bundlor.api.store.StoreException;

/**
 * The checkpoint of one job. The caller's is only watched. The job's own is short-lived and
 * renewed, so that a killed job does not hold up garbage collection for long.
 */
public final class JobCheckpoint {
  /** How long a killed job can be resumed. Garbage collection spares as much by default anyway. */
  public static final Duration LIFETIME = Duration.ofHours(24);

  private static final Duration KEPT_LIFETIME = Duration.ofDays(7);
  private static final Duration RENEW_AFTER = Duration.ofMinutes(10);

  private final Checkpoints checkpoints;
  private final Checkpoint checkpoint;
  private final boolean isOwn;
  private final Progress progress;
  private volatile boolean lost;

  /** Holds a checkpoint that exists already. */
  public JobCheckpoint(
      Checkpoints checkpoints, Checkpoint checkpoint, boolean isOwn, Progress progress) {
    this.checkpoints = checkpoints;
    this.checkpoint = checkpoint;
    this.isOwn = isOwn;
    this.progress = progress;
  }

  /** Takes one of the job's own. */
  public static JobCheckpoint create(
      Checkpoints checkpoints, Map<String, String> properties, Progress progress) {
    return new JobCheckpoint(checkpoints, checkpoints.create(LIFETIME, properties), true, progress);
  }

  /** The caller's checkpoint, which must exist and not have expired. */
  public static JobCheckpoint supplied(Checkpoints checkpoints, String name, Progress progress) {
    Checkpoint checkpoint =
        checkpoints
            .find(name)
            .orElseThrow(
                () ->
                    new BundlorException(
                        ("The repository has no checkpoint '%s'. 'checkpoint list' shows those it"
                                + " has; without --checkpoint the job takes its own.")
                            .formatted(name)));
    if (hasExpired(checkpoint)) {
      throw new BundlorException(
          ("Checkpoint %s expired at %s, so its content may no longer be complete. Create a new"
                  + " one, or leave out --checkpoint.")
              .formatted(name, checkpoint.expires()));
    }
    return new JobCheckpoint(checkpoints, checkpoint, false, progress);
  }

  public static boolean hasExpired(Checkpoint checkpoint) {
    return !checkpoint.expires().isAfter(Instant.now());
  }

  public Checkpoint checkpoint() {
    return checkpoint;
  }

  public boolean isOwn() {
    return isOwn;
  }

  /** Whether {@link #verify} has found it gone. */
  public boolean isLost() {
    return lost;
  }

  /** Fails if garbage collection may have passed the checkpoint, and extends the job's own. */
  public synchronized void verify() {
    Optional<Checkpoint> current = checkpoints.find(checkpoint.name());
    if (current.isEmpty() || hasExpired(current.get())) {
      lost = true;
      throw new BundlorException(
          ("Checkpoint %s %s during the job, so its content may no longer be complete. Run the job"
                  + " again, at a checkpoint that outlives it or without naming one.")
              .formatted(checkpoint.name(), current.isEmpty() ? "was released" : "expired"));
    }
    Instant due = current.get().expires().minus(LIFETIME).plus(RENEW_AFTER);
    if (isOwn && Instant.now().isAfter(due)) {
      checkpoints.renew(checkpoint.name(), LIFETIME);
    }
  }

  /** As {@link #verify}, during a download: that decides how long an outage may last. */
  public void watch() {
    try {
      verify();
    } catch (StoreException e) {
      progress.note("Cannot check the checkpoint just now: " + e.getMessage());
    }
  }

  /** Gives the job's own checkpoint time for whatever is to follow the job. */
  public synchronized void keep() {
    if (isOwn) {
      attempt(() -> checkpoints.renew(checkpoint.name(), KEPT_LIFETIME));
    }
  }

  /** Releases the job's own checkpoint. Returns whether the checkpoint is gone. */
  public boolean release() {
    return (isOwn && attempt(() -> checkpoints.release(checkpoint.name()))) || lost;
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
}
