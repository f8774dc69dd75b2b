package org.bundlor.impl.rebundle;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.checkpoint.StoredCheckpoints;
import org.bundlor.impl.cluster.Pause;
import org.bundlor.impl.commit.LaneMove;
import org.bundlor.impl.commit.Layouts;
import org.bundlor.impl.state.StoredState;

/**
 * Sees to it that no checkpoint from before a rebundling is ever compared with. From a state that
 * is 12 hours old Oak compares without the journal, and then takes a node that has entered a bundle
 * for removed. So each commit takes the lanes along, and a kill leaves none behind.
 */
final class CheckpointGuard {
  private static final Duration POLL = Duration.ofMillis(200);

  /** A lane cannot begin a cycle while commits keep moving it, so they pause this often. */
  private static final Duration BETWEEN_TURNS = Duration.ofSeconds(30);

  /** A member that has not seen a lane move would take the loss of its checkpoint for damage. */
  private static final Duration UNTIL_SEEN = Duration.ofSeconds(3);

  private final BundlorNodeStore store;
  private final int ownId;
  private final StoredCheckpoints checkpoints;
  private final LaneMover mover;
  private final Duration patience;
  private final Progress progress;
  private final Map<String, Instant> supersededSince = new HashMap<>();
  private Instant nextTurn = Instant.MIN;
  private RevisionVector committed = RevisionVector.EMPTY;

  CheckpointGuard(BundlorNodeStore store, LaneMover mover, Duration patience, Progress progress) {
    this.store = store;
    ownId = Integer.parseInt(store.getInstanceId());
    checkpoints = new StoredCheckpoints(store.documents());
    this.mover = mover;
    this.patience = patience;
    this.progress = progress;
  }

  /** As {@link BundlorNodeStore#relayout}, between two cycles of the lanes. */
  void relayout(Set<String> roots, Layouts layouts) throws CommitFailedException {
    if (Instant.now().isAfter(nextTurn)) {
      catchUp();
    }
    Lanes lanes = betweenCycles();
    lanes.requireOwnerOf(checkpoint -> true);
    releaseSuperseded(lanes);

    RevisionVector indexed = lanes.root.view().revisions();
    // A lane whose checkpoint is gone keeps the name, so that its unpublished move overlaps.
    Map<String, String> names = new HashMap<>(lanes.recorded);
    Map<String, Checkpoint> originals = new HashMap<>();
    for (Map.Entry<String, Checkpoint> lane : lanes.current.entrySet()) {
      indexed = indexed.limit(lane.getValue().revisions());
      String name;
      do {
        name = nameForCopy(lane.getValue());
      } while (originals.putIfAbsent(name, lane.getValue()) != null);
      names.put(lane.getKey(), name);
    }
    var move =
        new LaneMove(
            indexed.advance(ownPartOf(lanes.root)), names, at -> storeCopies(originals, at));
    try {
      committed = ownPartOf(store.relayout(lanes.root, roots, layouts, move));
    } catch (CommitFailedException e) {
      originals.keySet().forEach(store::release);
      throw e;
    }
  }

  /** Returns once each lane's checkpoint includes all that this member sees now. */
  void catchUp() {
    store.publish();
    awaitLanes(RevisionVector.parse(store.getVisibilityToken()));
    store.publish();
    nextTurn = Instant.now().plus(BETWEEN_TURNS);
  }

  /**
   * Looks for checkpoints that were made beside the last commits, and releases what the moves have
   * left behind, which would hold up garbage collection.
   */
  void finish() {
    store.publish();
    awaitLanes(committed);
    if (!releaseSuperseded(new Lanes(store))) {
      Pause.millis(UNTIL_SEEN.toMillis());
      releaseSuperseded(new Lanes(store));
    }
    new Lanes(store).requireOwnerOf(checkpoint -> !checkpoint.revisions().covers(committed));
  }

  private RevisionVector ownPartOf(StoredState root) {
    return RevisionVector.EMPTY.advance(Objects.requireNonNull(root.view().revisions().get(ownId)));
  }

  /** Oak's collector goes by the entry of the member in the name, and ours runs ahead. */
  private String nameForCopy(Checkpoint original) {
    RevisionVector others = RevisionVector.EMPTY;
    for (Revision last : original.revisions()) {
      others = last.clusterId() == ownId ? others : others.advance(last);
    }
    return StoredCheckpoints.newName(others.size() > 0 ? others : original.revisions());
  }

  private void storeCopies(Map<String, Checkpoint> originals, Revision commit) {
    originals.forEach(
        (name, old) ->
            checkpoints.add(
                new Checkpoint(
                    name, old.revisions().advance(commit), old.expires(), old.properties())));
  }

  private Lanes betweenCycles() {
    Instant deadline = Instant.now().plus(patience);
    Lanes lanes = new Lanes(store);
    while (lanes.running().isPresent() && store.hasOtherLiveMembers()) {
      waitFor(lanes.running().get(), deadline);
      lanes = new Lanes(store);
    }
    return lanes;
  }

  private void awaitLanes(RevisionVector target) {
    Instant deadline = Instant.now().plus(patience);
    for (String lane : upcoming().keySet()) {
      for (boolean first = true; isBehind(lane, target); first = false) {
        if (!first) {
          waitFor(lane, deadline);
        }
        mover.move(lane, !store.hasOtherLiveMembers());
      }
    }
  }

  private void waitFor(String lane, Instant deadline) {
    if (Instant.now().isAfter(deadline)) {
      throw new BundlorException(
          ("The indexing lane '%s' has not caught up in %d s. See whether it is paused or failing"
                  + " on the running members, or allow more time with --wait. If it is no longer"
                  + " used, release its checkpoint.")
              .formatted(lane, patience.toSeconds()));
    }
    Pause.millis(POLL.toMillis());
    progress.advance(0);
  }

  private boolean isBehind(String lane, RevisionVector target) {
    Checkpoint checkpoint = upcoming().get(lane);
    return checkpoint != null && !checkpoint.revisions().covers(target);
  }

  /** A lane that is not among them indexes anew. */
  private Map<String, Checkpoint> upcoming() {
    Lanes lanes = new Lanes(store);
    return store.hasOtherLiveMembers() ? lanes.upcoming() : lanes.current;
  }

  /** False if some must stay until the other members have seen their lane move. */
  private boolean releaseSuperseded(Lanes lanes) {
    Instant now = Instant.now();
    Instant seen = store.hasOtherLiveMembers() ? now.minus(UNTIL_SEEN) : now;
    lanes.superseded().forEach(checkpoint -> supersededSince.putIfAbsent(checkpoint.name(), now));
    supersededSince
        .entrySet()
        .removeIf(since -> !since.getValue().isAfter(seen) && store.release(since.getKey()));
    return supersededSince.isEmpty();
  }
}
