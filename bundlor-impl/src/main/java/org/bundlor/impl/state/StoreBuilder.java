package org.bundlor.impl.state;

import java.io.IOException;
import java.io.InputStream;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.plugins.memory.MemoryNodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;

/** A builder in memory whose binaries, and those of its children, go straight to the blob store. */
class StoreBuilder extends MemoryNodeBuilder {
  private final Blobs blobs;

  StoreBuilder(Blobs blobs, NodeState base) {
    super(base);
    this.blobs = blobs;
  }

  StoreBuilder(StoreBuilder parent, String name) {
    super(parent, name);
    blobs = parent.blobs;
  }

  @Override
  public Blob createBlob(InputStream stream) throws IOException {
    return blobs.create(stream);
  }

  /** Oak's own builder would make a node that is moved below itself vanish. */
  @Override
  public boolean moveTo(NodeBuilder newParent, String newName) {
    return !contains(newParent) && super.moveTo(newParent, newName);
  }

  @Override
  protected MemoryNodeBuilder createChildBuilder(String name) {
    return new StoreBuilder(this, name);
  }

  private boolean contains(NodeBuilder other) {
    return other instanceof StoreBuilder builder
        && builder.top() == top()
        && (builder.getPath() + "/").startsWith(getPath() + "/");
  }

  private StoreBuilder top() {
    return isRoot() ? this : ((StoreBuilder) getParent()).top();
  }
}
