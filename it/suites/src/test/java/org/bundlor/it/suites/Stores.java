package org.bundlor.it.suites;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.jackrabbit.oak.fixture.NodeStoreFixture;
import org.apache.jackrabbit.oak.spi.state.NodeStore;

/** Hands out the stores of the suite that is running. Oak's tests can only reach a static one. */
public final class Stores extends NodeStoreFixture {
  public static final Stores FIXTURE = new Stores();

  private final Map<NodeStore, OpenStore> open =
      Collections.synchronizedMap(new IdentityHashMap<>());
  private final AtomicLong bundledNodes = new AtomicLong();
  private volatile Supplier<OpenStore> backEnd;

  private Stores() {}

  void use(Supplier<OpenStore> backEnd) {
    this.backEnd = backEnd;
    bundledNodes.set(0);
  }

  @Override
  public NodeStore createNodeStore() {
    OpenStore store = backEnd.get();
    open.put(store.nodeStore(), store);
    return store.nodeStore();
  }

  /** Some tests dispose of a store twice. */
  @Override
  public void dispose(NodeStore nodeStore) {
    try (OpenStore store = open.remove(nodeStore)) {
      if (store != null) {
        bundledNodes.addAndGet(store.bundledNodes());
      }
    }
  }

  /** Some tests never dispose of theirs. */
  void disposeAll() {
    List.copyOf(open.keySet()).forEach(this::dispose);
  }

  /** The bundled nodes that were found in the stores disposed of so far. */
  long bundledNodes() {
    return bundledNodes.get();
  }

  /** A test of commits that are tried again runs only on a store of this name. */
  @Override
  public String toString() {
    return "as DocumentNodeStore";
  }
}
