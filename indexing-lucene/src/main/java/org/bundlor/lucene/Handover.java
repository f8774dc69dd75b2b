package org.bundlor.lucene;

import static org.apache.jackrabbit.oak.plugins.index.IndexConstants.REINDEX_PROPERTY_NAME;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.plugins.index.ContextAwareCallback;
import org.apache.jackrabbit.oak.plugins.index.IndexEditorProvider;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.index.IndexDefinition;
import org.jspecify.annotations.Nullable;

/**
 * Hands staged indexes to their lane, in one commit.
 *
 * <p>A lane applies the differences between its checkpoints, so an index must reflect exactly the
 * lane's checkpoint when it joins. The commit conflicts with any cycle of the lane that overlaps it
 * (see {@link Lane#moveTo}), and whichever loses tries again. A lane that keeps winning is held off
 * by a {@link LaneLease}. No lane is switched, so a kill leaves either the old index or the new
 * one, and nothing to repair.
 */
final class Handover {
  private static final int ATTEMPTS = 20;
  private static final int ATTEMPTS_WITHOUT_LEASE = 3;
  private static final Duration POLL = Duration.ofMillis(100);

  private final NodeStore store;
  private final InstallTarget target;
  private final String laneName;
  private final List<StagedIndex> indexes;
  private final String builtAt;
  private final Extraction extraction;
  private final Progress progress;

  /**
   * Prepares the handover.
   *
   * @param builtAt the checkpoint of the flat file, which is not ours to release
   */
  Handover(
      InstallTarget target,
      String laneName,
      List<StagedIndex> indexes,
      String builtAt,
      Extraction extraction,
      Progress progress) {
    this.store = target.store();
    this.target = target;
    this.laneName = laneName;
    this.indexes = indexes;
    this.builtAt = builtAt;
    this.extraction = extraction;
    this.progress = progress;
  }

  /** Installs the indexes. True if they hold everything that was saved before {@code since}. */
  boolean run(Instant since) throws CommitFailedException, InterruptedException {
    Instant deadline = Instant.now().plus(target.patience());
    for (int attempt = 1; ; attempt++) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      Lane lane = lane();
      while (!target.isAlone() && isLagging(lane, since) && Instant.now().isBefore(deadline)) {
        Thread.sleep(POLL.toMillis());
        lane = lane();
      }
      try {
        return attempt <= ATTEMPTS_WITHOUT_LEASE ? attempt(lane, since) : attemptWithLease(since);
      } catch (CommitFailedException e) {
        boolean isConflict =
            e.isOfType(CommitFailedException.STATE) || e.isOfType(CommitFailedException.MERGE);
        if (!isConflict) {
          throw e;
        }
        if (attempt == ATTEMPTS) {
          throw new BundlorException(
              ("Cannot install the indexes of the lane '%s': it overtook the job %d times. Its old"
                      + " indexes stay. Run the job again when less is being written, or pause the"
                      + " lane through its IndexStats MBean until the job ends.")
                  .formatted(laneName, ATTEMPTS),
              e);
        }
        Thread.sleep(POLL.toMillis() * attempt);
      }
    }
  }

  /** Waits for the running cycle to end, and keeps the next one from starting. */
  private boolean attemptWithLease(Instant since)
      throws CommitFailedException, InterruptedException {
    Instant deadline = Instant.now().plus(target.patience());
    while (lane().isLeased() && Instant.now().isBefore(deadline)) {
      Thread.sleep(POLL.toMillis());
    }
    try (LaneLease unused = LaneLease.takeIfFree(store, laneName)) {
      return attempt(lane(), since);
    }
  }

  private boolean attempt(Lane lane, Instant since) throws CommitFailedException {
    NodeState laneState = stateOf(lane);
    List<String> foreign = target.isAlone() ? foreignIndexes(lane) : List.of();
    boolean canRun = target.isAlone() && foreign.isEmpty();
    if (laneState == null || (canRun && lane.isBehind(laneState))) {
      advance(lane, laneState);
      return true;
    }
    boolean isLagging = isLagging(lane, since);
    NodeBuilder builder = lane.root().builder();
    commit(lane, builder, laneState, Objects.requireNonNull(lane.checkpoint()), Instant.EPOCH);
    if (isLagging && !foreign.isEmpty()) {
      progress.note(
          "The lane '%s' stays where it is, because only the application can safely update %s."
              .formatted(laneName, String.join(", ", foreign)));
    }
    return !isLagging;
  }

  /** Moves the lane to the head along with the install, because nobody else will. */
  private void advance(Lane lane, @Nullable NodeState laneState) throws CommitFailedException {
    Instant now = Instant.now();
    String checkpoint = lane.newCheckpoint(store, now);
    try {
      NodeState head = Objects.requireNonNull(store.retrieve(checkpoint));
      NodeBuilder builder = lane.root().builder();
      if (laneState == null) {
        // A lane without a checkpoint would build all its indexes; now it must be told to.
        others(lane)
            .forEach(
                other ->
                    Definitions.at(builder, other.path()).setProperty(REINDEX_PROPERTY_NAME, true));
      } else {
        IndexUpdates.apply(editorsOfOthers(), laneName, laneState, head, builder);
      }
      commit(lane, builder, head, checkpoint, now);
    } finally {
      // A commit that threw may still have been stored.
      String current = lane().checkpoint();
      String unused = checkpoint.equals(current) ? lane.checkpoint() : checkpoint;
      if (unused != null && !unused.equals(builtAt)) {
        store.release(unused);
      }
    }
  }

  private void commit(
      Lane lane, NodeBuilder builder, NodeState state, String checkpoint, Instant time)
      throws CommitFailedException {
    for (StagedIndex index : indexes) {
      index.catchUp(state, extraction, progress);
      index.putInto(builder);
    }
    lane.moveTo(builder, checkpoint, time);
    IndexCommit.merge(store, builder);
  }

  /** Passes over our own indexes, and those that wait to be rebuilt. */
  private IndexEditorProvider editorsOfOthers() {
    IndexEditorProvider editors = new LaneEditors(extraction, progress);
    return (type, definition, root, callback) -> {
      String path = ((ContextAwareCallback) callback).getIndexingContext().getIndexPath();
      return isStaged(path) || definition.getBoolean(REINDEX_PROPERTY_NAME)
          ? null
          : editors.getIndexEditor(type, definition, root, callback);
    };
  }

  private List<String> foreignIndexes(Lane lane) {
    return lane.foreignIndexes().stream()
        .map(IndexDefinition::path)
        .filter(path -> !isStaged(path))
        .toList();
  }

  private boolean isLagging(Lane lane, Instant since) {
    if (!lane.indexedTo().isBefore(since)) {
      return false;
    }
    NodeState laneState = stateOf(lane);
    return laneState != null && lane.isBehind(laneState);
  }

  private List<IndexDefinition> others(Lane lane) {
    return lane.indexes().stream().filter(index -> !isStaged(index.path())).toList();
  }

  private boolean isStaged(String path) {
    return indexes.stream().anyMatch(index -> index.path().equals(path));
  }

  private Lane lane() {
    return new Lane(laneName, store.getRoot());
  }

  private @Nullable NodeState stateOf(Lane lane) {
    String checkpoint = lane.checkpoint();
    return checkpoint == null ? null : store.retrieve(checkpoint);
  }
}
