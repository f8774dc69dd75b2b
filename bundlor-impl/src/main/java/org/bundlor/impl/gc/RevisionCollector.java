package org.bundlor.impl.gc;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.api.store.Checkpoints;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.format.RevisionVector;
import org.bundlor.impl.checkpoint.StoredCheckpoints;
import org.bundlor.impl.cluster.Repositories;
import org.jspecify.annotations.Nullable;

/**
 * Removes what no reader needs any more: the documents of removed nodes, old revisions, journal
 * entries and expired checkpoints. It takes no lease. It may run beside any members and other
 * collectors, and may be stopped at any moment, by an interrupt or by a {@link Progress} that
 * throws.
 */
public final class RevisionCollector {
  public static final Duration DEFAULT_AGE = Duration.ofHours(24);
  private static final Duration GRACE = Duration.ofSeconds(5);

  private final DocumentStore store;
  private final Duration grace;

  public RevisionCollector(DocumentStore store) {
    this(store, GRACE);
  }

  /**
   * A collector with another safety margin.
   *
   * @param grace how long members get to catch up, and checkpoints to be stored. Zero is safe only
   *     if at most one member runs, and nobody reads or takes a checkpoint meanwhile.
   */
  public RevisionCollector(DocumentStore store, Duration grace) {
    this.store = store;
    this.grace = grace;
  }

  /** Collects what was published, and became garbage, more than {@code olderThan} ago. */
  public RevisionReport collect(Duration olderThan, boolean dryRun, Progress progress) {
    if (olderThan.isNegative()) {
      throw new IllegalArgumentException("The age must not be negative, but is " + olderThan);
    }
    Repositories.checkReadable(store);
    Horizon horizon = Horizon.read(store, olderThan, dryRun ? Duration.ZERO : grace, progress);
    Sweeper sweeper = new Sweeper(store, dryRun);
    Checkpoints checkpoints = new StoredCheckpoints(store);
    long released = 0;
    for (Checkpoint expired : horizon.expired) {
      released += dryRun || checkpoints.release(expired.name()) ? 1 : 0;
    }
    try (RemovedNodes removed = new RemovedNodes(sweeper, horizon, progress)) {
      removed.collect();
      long splits = removed.splits() + new OldSplits(sweeper, horizon, progress).collect();
      long entries = new OldJournal(sweeper, horizon).collect(progress);
      return new RevisionReport(
          Instant.ofEpochMilli(horizon.millis),
          heldBy(horizon),
          removed.documents(),
          splits,
          entries,
          released);
    } catch (IOException | UncheckedIOException e) {
      throw new BundlorException(
          "Cannot sort ids in the temporary directory (%s). Free some space and collect again."
              .formatted(e.getMessage()),
          e);
    }
  }

  private static @Nullable String heldBy(Horizon horizon) {
    RevisionVector asked = horizon.head.until(horizon.millis);
    return horizon.live.stream()
        .filter(checkpoint -> checkpoint.revisions().newestTimestamp() <= horizon.millis)
        .filter(checkpoint -> !checkpoint.revisions().covers(asked))
        .map(Checkpoint::name)
        .findFirst()
        .orElse(null);
  }
}
