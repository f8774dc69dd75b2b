package org.bundlor.impl.state;

import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.plugins.memory.MemoryNodeBuilder;
import org.apache.jackrabbit.oak.spi.state.EqualsDiff;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;

/** The builder of a root. It moves its changes into a stored branch before they fill the heap. */
public class RootBuilder extends StoreBuilder {
  /** Some tens of megabytes of ordinary nodes and properties. */
  private static final int MAX_UPDATES = 100_000;

  private static final int CHARS_PER_UPDATE = 256;

  private final Reader reader;
  private int updates;
  private boolean spilled;

  public RootBuilder(Reader reader, NodeState base) {
    super(reader.blobs(), base);
    this.reader = reader;
  }

  /**
   * The builder as one of this store's.
   *
   * @throws IllegalArgumentException if it is not, as Oak's {@code NodeStore} specifies
   */
  public static RootBuilder of(NodeBuilder builder, Reader reader) {
    if (builder instanceof RootBuilder root && root.reader == reader) {
      return root;
    }
    throw new IllegalArgumentException("Not the builder of a root state of this node store");
  }

  /** Whether some of its changes lie on a stored branch. */
  public boolean hasSpilled() {
    return spilled;
  }

  /** Makes {@code state} the content, as a change to {@code base}. */
  public void reset(NodeState base, NodeState state) {
    int pending = updates;
    reset(base);
    set(state);
    updates = pending;
    spilled = StoredRoots.under(state).view().snapshot().isOnBranch();
  }

  @Override
  public void reset(NodeState base) {
    super.reset(base);
    updates = 0;
    spilled = false;
  }

  @Override
  public boolean isModified() {
    return spilled ? differsFromBase(this) : super.isModified();
  }

  @Override
  public NodeBuilder setProperty(PropertyState property) {
    weigh(property);
    return super.setProperty(property);
  }

  @Override
  protected void updated() {
    if (++updates > MAX_UPDATES) {
      updates = 0;
      set(reader.spill(getNodeState()));
      spilled = true;
    }
  }

  @Override
  protected MemoryNodeBuilder createChildBuilder(String name) {
    return new Child(this, name);
  }

  /** A long text counts as many updates. Values of other types are small, or lie elsewhere. */
  private void weigh(PropertyState property) {
    if (property.getType().tag() == Type.STRING.tag()) {
      for (String text : property.getValue(Type.STRINGS)) {
        updates += text.length() / CHARS_PER_UPDATE;
      }
    }
  }

  /** Oak's builder looks only at the changes that are still in memory. */
  private static boolean differsFromBase(NodeBuilder builder) {
    return builder.exists() && EqualsDiff.modified(builder.getBaseState(), builder.getNodeState());
  }

  private final class Child extends StoreBuilder {
    Child(StoreBuilder parent, String name) {
      super(parent, name);
    }

    @Override
    public NodeBuilder setProperty(PropertyState property) {
      weigh(property);
      return super.setProperty(property);
    }

    @Override
    public boolean isModified() {
      return super.isModified() || (spilled && differsFromBase(this));
    }

    @Override
    protected MemoryNodeBuilder createChildBuilder(String name) {
      return new Child(this, name);
    }
  }
}
