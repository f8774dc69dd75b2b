package org.bundlor.impl.commit;

import org.apache.jackrabbit.oak.spi.state.ConflictAnnotatingRebaseDiff;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;

/** Replays changes on another root, marking conflicts as Oak's conflict hooks expect. */
public final class Rebase extends ConflictAnnotatingRebaseDiff {
  private Rebase(NodeBuilder builder) {
    super(builder);
  }

  /** The changes from {@code base} to {@code state}, applied to {@code head}. */
  public static NodeState replay(NodeState base, NodeState state, NodeState head) {
    NodeBuilder builder = head.builder();
    state.compareAgainstBaseState(base, new Rebase(builder));
    return builder.getNodeState();
  }

  @Override
  protected ConflictAnnotatingRebaseDiff createDiff(NodeBuilder builder, String name) {
    return new Rebase(builder.child(name));
  }

  /** Oak's diff ends, dropping the remaining changes, at an untouched child that is gone. */
  @Override
  public boolean childNodeChanged(String name, NodeState before, NodeState after) {
    super.childNodeChanged(name, before, after);
    return true;
  }
}
