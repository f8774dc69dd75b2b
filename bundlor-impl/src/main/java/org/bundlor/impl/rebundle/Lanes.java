package org.bundlor.impl.rebundle;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.plugins.index.AsyncIndexUpdate;
import org.bundlor.api.BundlorException;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.commit.LaneMove;
import org.bundlor.impl.state.StoredState;
import org.jspecify.annotations.Nullable;

/** Oak's indexing lanes as one root records them, and the checkpoints that were stored then. */
final class Lanes {
  private static final String LEASE_SUFFIX = AsyncIndexUpdate.leasify("");

  final StoredState root;

  /** The name of each lane's checkpoint. */
  final Map<String, String> recorded = new TreeMap<>();

  /** Those of them that exist. The others are lost, or their lane's move is not published yet. */
  final Map<String, Checkpoint> current = new TreeMap<>();

  private final List<Checkpoint> all;
  private @Nullable String running;

  Lanes(BundlorNodeStore store) {
    root = (StoredState) store.getRoot();
    all = store.storedCheckpoints().list();
    for (PropertyState property : root.getChildNode(LaneMove.STATUS).getProperties()) {
      String name = property.getName();
      if (Type.STRING.equals(property.getType()) && AsyncIndexUpdate.isAsyncLaneName(name)) {
        String checkpoint = property.getValue(Type.STRING);
        recorded.put(name, checkpoint);
        all.stream().filter(c -> c.name().equals(checkpoint)).forEach(c -> current.put(name, c));
      } else if (name.endsWith(LEASE_SUFFIX)
          && property.getValue(Type.LONG) > System.currentTimeMillis()) {
        running = name.substring(0, name.length() - LEASE_SUFFIX.length());
      }
    }
  }

  /** A lane that has not given back the lease of its cycle. */
  Optional<String> running() {
    return Optional.ofNullable(running);
  }

  /** The checkpoint that each lane will next compare with, if cycles may be under way. */
  Map<String, Checkpoint> upcoming() {
    Map<String, Checkpoint> upcoming = new TreeMap<>(current);
    for (Checkpoint checkpoint : all) {
      String lane = laneOf(checkpoint);
      if (lane != null) {
        upcoming.putIfAbsent(lane, checkpoint);
      }
    }
    return upcoming;
  }

  /** No lane can move to one of these any more, since it is further already. */
  List<Checkpoint> superseded() {
    return all.stream()
        .filter(checkpoint -> !recorded.containsValue(checkpoint.name()))
        .filter(
            checkpoint -> {
              String lane = laneOf(checkpoint);
              Checkpoint reached = lane == null ? null : current.get(lane);
              return reached != null && !checkpoint.revisions().covers(reached.revisions());
            })
        .toList();
  }

  /** Refuses a rebundling if one of these checkpoints is no lane's. */
  void requireOwnerOf(Predicate<Checkpoint> among) {
    Instant now = Instant.now();
    List<String> others =
        all.stream()
            .filter(among)
            .filter(c -> c.expires().isAfter(now) && laneOf(c) == null)
            .map(Checkpoint::name)
            .filter(name -> !recorded.containsValue(name))
            .toList();
    if (!others.isEmpty()) {
      throw new BundlorException(
          ("The checkpoint %s belongs to no indexing lane, and Oak could later take rebundled"
                  + " nodes for removed when it compares with it. Wait until its job has ended, or"
                  + " release it with 'bundlor checkpoint release'.")
              .formatted(String.join(", ", others)));
    }
  }

  private static @Nullable String laneOf(Checkpoint checkpoint) {
    Map<String, String> properties = checkpoint.properties();
    return "AsyncIndexUpdate".equals(properties.get("creator")) ? properties.get("name") : null;
  }
}
