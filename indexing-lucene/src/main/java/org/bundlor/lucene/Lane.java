package org.bundlor.lucene;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.apache.commons.collections4.IterableUtils;
import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.plugins.index.IndexConstants;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.apache.jackrabbit.util.ISO8601;
import org.bundlor.api.index.IndexDefinition;
import org.bundlor.api.index.IndexDefinitions;
import org.bundlor.api.index.VisibleChanges;
import org.jspecify.annotations.Nullable;

/** One of Oak's asynchronous indexing lanes, as a root records it under {@code /:async}. */
record Lane(String name, NodeState root) {
  private static final String STATUS = ":async";
  private static final Duration CHECKPOINT_LIFETIME = Duration.ofDays(1000);

  /** The checkpoint that all of the lane's indexes reflect; null if it has never run. */
  @Nullable String checkpoint() {
    return root.getChildNode(STATUS).getString(name);
  }

  /** When that checkpoint was taken. */
  Instant indexedTo() {
    PropertyState time = root.getChildNode(STATUS).getProperty(timeName());
    return time == null
        ? Instant.EPOCH
        : OffsetDateTime.parse(time.getValue(Type.DATE)).toInstant();
  }

  /** The enabled indexes on the lane. */
  List<IndexDefinition> indexes() {
    return IndexDefinitions.inRepository(root).stream().filter(this::runs).toList();
  }

  /** Those of them that only the application can safely update. */
  List<IndexDefinition> foreignIndexes() {
    return indexes().stream().filter(index -> !LaneEditors.surelyMaintain(index, root)).toList();
  }

  /** Whether the lane would find work, given the state at its checkpoint. */
  boolean isBehind(NodeState indexed) {
    return VisibleChanges.between(indexed, root);
  }

  /** A checkpoint that Oak takes for one of this lane's own, and so cleans up if it is orphaned. */
  String newCheckpoint(NodeStore store, Instant now) {
    return store.checkpoint(
        CHECKPOINT_LIFETIME.toMillis(),
        Map.of("creator", "AsyncIndexUpdate", "name", name, "created", date(now)));
  }

  /**
   * Records the lane's position. The time always changes: every cycle of the lane writes it too, so
   * of that cycle and this commit only one can succeed. It also makes queries reopen their indexes.
   */
  void moveTo(NodeBuilder builder, String checkpoint, Instant time) {
    Instant later = indexedTo().plusMillis(1);
    builder
        .child(STATUS)
        .setProperty(name, checkpoint)
        .setProperty(timeName(), date(time.isAfter(later) ? time : later), Type.DATE);
  }

  /** When the lease ends, in milliseconds since the epoch; 0 if there is none. */
  long leaseEnd() {
    return root.getChildNode(STATUS).getLong(leaseName());
  }

  /** Whether a cycle is running, as far as this root shows. */
  boolean isLeased() {
    return leaseEnd() > Instant.now().toEpochMilli();
  }

  void setLease(NodeBuilder builder, long end) {
    builder.child(STATUS).setProperty(leaseName(), end);
  }

  void removeLease(NodeBuilder builder) {
    builder.child(STATUS).removeProperty(leaseName());
  }

  private String leaseName() {
    return name + "-lease";
  }

  private boolean runs(IndexDefinition index) {
    PropertyState lanes = index.node().getProperty(IndexConstants.ASYNC_PROPERTY_NAME);
    String type = index.node().getString(IndexConstants.TYPE_PROPERTY_NAME);
    return lanes != null
        && IterableUtils.contains(lanes.getValue(Type.STRINGS), name)
        && type != null
        && !type.equals(IndexConstants.TYPE_DISABLED);
  }

  private String timeName() {
    return name + "-LastIndexedTo";
  }

  private static String date(Instant time) {
    Calendar calendar = Calendar.getInstance(TimeZone.getTimeZone("UTC"));
    calendar.setTimeInMillis(time.toEpochMilli());
    return ISO8601.format(calendar);
  }
}
