package org.bundlor.lucene;

import java.time.Duration;
import java.time.Instant;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a lane from starting a cycle, in the way that a cycle on another member does. */
final class LaneLease implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LaneLease.class);

  /** Short, because the lane stands still for this long after a kill. */
  private static final Duration LIFETIME = Duration.ofMinutes(1);

  private final NodeStore store;
  private final String laneName;
  private final long end;

  private LaneLease(NodeStore store, String laneName, long end) {
    this.store = store;
    this.laneName = laneName;
    this.end = end;
  }

  /** Null if a cycle has the lease. */
  static @Nullable LaneLease takeIfFree(NodeStore store, String laneName)
      throws CommitFailedException {
    Lane lane = new Lane(laneName, store.getRoot());
    if (lane.isLeased()) {
      return null;
    }
    long end = Instant.now().plus(LIFETIME).toEpochMilli();
    NodeBuilder builder = lane.root().builder();
    lane.setLease(builder, end);
    IndexCommit.merge(store, builder);
    return new LaneLease(store, laneName, end);
  }

  @Override
  public void close() {
    Lane lane = new Lane(laneName, store.getRoot());
    if (lane.leaseEnd() != end) {
      // It ran out, and a cycle has taken over.
      return;
    }
    NodeBuilder builder = lane.root().builder();
    lane.removeLease(builder);
    try {
      IndexCommit.merge(store, builder);
    } catch (CommitFailedException e) {
      LOG.warn("The lane '{}' waits until its lease runs out: {}", laneName, e.toString());
    }
  }
}
