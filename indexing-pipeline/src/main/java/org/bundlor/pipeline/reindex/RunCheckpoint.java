package org.bundlor.pipeline.reindex;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.bundlor.api.BundlorException;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.api.store.Checkpoints;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The checkpoint of one run. The user's is only read. The job's own is short-lived and renewed, so
 * that a killed job does not hold up garbage collection for long.
 */
final class RunCheckpoint implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RunCheckpoint.class);
  private static final Duration LIFETIME = Duration.ofDays(1);
  private static final Duration KEPT_LIFETIME = Duration.ofDays(7);

  private final Checkpoints checkpoints;
  private final String name;
  private final ScheduledExecutorService renewal = Executors.newSingleThreadScheduledExecutor();
  private boolean isOurs;

  private RunCheckpoint(Checkpoints checkpoints, String name, boolean isOurs) {
    this.checkpoints = checkpoints;
    this.name = name;
    this.isOurs = isOurs;
  }

  static RunCheckpoint open(Checkpoints checkpoints, @Nullable String supplied) {
    if (supplied != null) {
      requireUsable(checkpoints, supplied);
      return new RunCheckpoint(checkpoints, supplied, false);
    }
    String name = checkpoints.create(LIFETIME, Map.of("creator", "bundlor reindex")).name();
    RunCheckpoint own = new RunCheckpoint(checkpoints, name, true);
    var unused = own.renewal.scheduleWithFixedDelay(own::renew, 1, 1, TimeUnit.HOURS);
    return own;
  }

  String name() {
    return name;
  }

  /** Fails if the checkpoint was released or has expired while the job ran. */
  void verify() {
    requireUsable(checkpoints, name);
  }

  /** Leaves the job's own checkpoint for an import to use. */
  synchronized void keep() {
    if (isOurs) {
      checkpoints.renew(name, KEPT_LIFETIME);
    }
    isOurs = false;
  }

  @Override
  public synchronized void close() {
    renewal.shutdown();
    try {
      if (isOurs) {
        checkpoints.release(name);
      }
    } catch (RuntimeException e) {
      LOG.warn(
          "Cannot release the checkpoint {}, which expires within a day: {}", name, e.toString());
    }
  }

  private synchronized void renew() {
    try {
      if (isOurs) {
        checkpoints.renew(name, LIFETIME);
      }
    } catch (RuntimeException e) {
      LOG.warn("Cannot renew the checkpoint {} now: {}", name, e.toString());
    }
  }

  private static void requireUsable(Checkpoints checkpoints, String name) {
    Checkpoint checkpoint =
        checkpoints
            .find(name)
            .orElseThrow(
                () ->
                    new BundlorException(
                        "The repository has no checkpoint '%s'. Give one that it has, or none."
                            .formatted(name)));
    if (checkpoint.expires().isBefore(Instant.now())) {
      throw new BundlorException(
          "The checkpoint %s expired at %s, so its content may have been collected. Take a new one."
              .formatted(name, checkpoint.expires()));
    }
  }
}
