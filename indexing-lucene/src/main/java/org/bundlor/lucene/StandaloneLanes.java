package org.bundlor.lucene;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.index.IndexDefinition;

/** Moves indexing lanes from a program on a plain class path. */
public record StandaloneLanes(NodeStore store, Progress progress) {
  /**
   * Moves a lane's checkpoint to the head if nothing visible has changed since, which Oak's own
   * cycle does not. The old checkpoint stays, since other members may not have seen the move.
   *
   * @param alone whether no other member is alive, so that a lane with changes is run here
   * @throws BundlorException if only the application can run it
   */
  public void move(String name, boolean alone) {
    Lane lane = new Lane(name, store.getRoot());
    String checkpoint = lane.checkpoint();
    NodeState indexed = checkpoint == null ? null : store.retrieve(checkpoint);
    if (indexed == null || (lane.isLeased() && !alone)) {
      return;
    }
    if (!lane.isBehind(indexed)) {
      skipAhead(lane);
    } else if (alone) {
      run(lane);
    }
  }

  private void skipAhead(Lane lane) {
    Instant now = Instant.now();
    String checkpoint = lane.newCheckpoint(store, now);
    try {
      // The head may have moved between the first look and the checkpoint.
      if (!new Lane(lane.name(), Objects.requireNonNull(store.retrieve(checkpoint)))
          .isBehind(lane.root())) {
        NodeBuilder builder = lane.root().builder();
        lane.moveTo(builder, checkpoint, now);
        // Conflicts with a cycle that is taking the lease. One that took it and then found its lane
        // moved would not give it back, and so stop the lane for half an hour.
        lane.setLease(builder, lane.leaseEnd() + 1);
        IndexCommit.merge(store, builder);
        return;
      }
    } catch (CommitFailedException e) {
      if (!e.isOfType(CommitFailedException.STATE) && !e.isOfType(CommitFailedException.MERGE)) {
        // It may have been stored, so the checkpoint must stay.
        throw new BundlorException(
            "Cannot move the indexing lane '%s': %s".formatted(lane.name(), e.getMessage()), e);
      }
    }
    store.release(checkpoint);
  }

  private void run(Lane lane) {
    List<String> foreign = lane.foreignIndexes().stream().map(IndexDefinition::path).toList();
    if (!foreign.isEmpty()) {
      throw new BundlorException(
          ("The indexing lane '%s' has changes to index, and only the application can safely update"
                  + " %s. Start it, and try again while it runs.")
              .formatted(lane.name(), String.join(", ", foreign)));
    }
    StandaloneLucene.runLane(store, lane.name(), progress);
  }
}
