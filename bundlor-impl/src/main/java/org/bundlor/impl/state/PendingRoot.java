package org.bundlor.impl.state;

import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.spi.state.AbstractNodeState;
import org.apache.jackrabbit.oak.spi.state.ChildNodeEntry;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStateDiff;
import org.jspecify.annotations.Nullable;

/**
 * A root on its way through the commit hooks. It differs from the state that it wraps only in its
 * builder, which can spill: a small move can make a hook rewrite a large index.
 */
public final class PendingRoot extends AbstractNodeState {
  private final Reader reader;
  private final NodeState state;

  private PendingRoot(Reader reader, NodeState state) {
    this.reader = reader;
    this.state = state;
  }

  public static NodeState of(Reader reader, NodeState state) {
    return state instanceof StoredState || state instanceof PendingRoot
        ? state
        : new PendingRoot(reader, state);
  }

  NodeState unwrapped() {
    return state;
  }

  @Override
  public NodeBuilder builder() {
    return new RootBuilder(reader, this) {
      @Override
      public NodeState getNodeState() {
        return PendingRoot.of(reader, super.getNodeState());
      }
    };
  }

  @Override
  public boolean exists() {
    return state.exists();
  }

  @Override
  public @Nullable PropertyState getProperty(String name) {
    return state.getProperty(name);
  }

  @Override
  public Iterable<? extends PropertyState> getProperties() {
    return state.getProperties();
  }

  @Override
  public boolean hasChildNode(String name) {
    return state.hasChildNode(name);
  }

  @Override
  public NodeState getChildNode(String name) {
    return state.getChildNode(name);
  }

  @Override
  public long getChildNodeCount(long max) {
    return state.getChildNodeCount(max);
  }

  @Override
  public Iterable<? extends ChildNodeEntry> getChildNodeEntries() {
    return state.getChildNodeEntries();
  }

  @Override
  public boolean compareAgainstBaseState(NodeState base, NodeStateDiff diff) {
    NodeState before = base instanceof PendingRoot pending ? pending.state : base;
    return state.compareAgainstBaseState(before, diff);
  }
}
