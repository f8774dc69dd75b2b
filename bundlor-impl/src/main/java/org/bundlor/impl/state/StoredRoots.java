package org.bundlor.impl.state;

import org.apache.jackrabbit.oak.plugins.memory.ModifiedNodeState;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.jspecify.annotations.Nullable;

/** Finds the stored root beneath changes that are still in memory. */
public final class StoredRoots {
  private StoredRoots() {}

  /** The stored state that a builder's state was derived from. */
  public static StoredState under(NodeState state) {
    StoredState stored = find(state);
    if (stored == null) {
      throw new IllegalArgumentException("The state does not derive from a stored one");
    }
    return stored;
  }

  /** As {@link #under}, but null for a state that was built from nothing, as a hook may do. */
  public static @Nullable StoredState find(NodeState state) {
    if (state instanceof ModifiedNodeState modified) {
      return find(modified.getBaseState());
    }
    if (state instanceof PendingRoot pending) {
      return find(pending.unwrapped());
    }
    return state instanceof StoredState stored ? stored : null;
  }
}
