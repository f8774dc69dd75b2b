package org.bundlor.impl.osgi;

import java.io.Closeable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import org.apache.jackrabbit.oak.api.Descriptors;
import org.apache.jackrabbit.oak.api.jmx.CheckpointMBean;
import org.apache.jackrabbit.oak.osgi.OsgiWhiteboard;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.apache.jackrabbit.oak.spi.cluster.ClusterRepositoryInfo;
import org.apache.jackrabbit.oak.spi.commit.Observable;
import org.apache.jackrabbit.oak.spi.commit.Observer;
import org.apache.jackrabbit.oak.spi.commit.ObserverTracker;
import org.apache.jackrabbit.oak.spi.mount.MountInfoProvider;
import org.apache.jackrabbit.oak.spi.mount.Mounts;
import org.apache.jackrabbit.oak.spi.state.Clusterable;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.apache.jackrabbit.oak.spi.state.ProxyNodeStore;
import org.apache.jackrabbit.oak.spi.whiteboard.Registration;
import org.apache.jackrabbit.oak.spi.whiteboard.Whiteboard;
import org.apache.jackrabbit.oak.spi.whiteboard.WhiteboardUtils;
import org.bundlor.api.store.Checkpoints;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.gc.DataStoreShare;
import org.osgi.framework.BundleContext;

/** Publishes a running store, and withdraws it in the reverse order. */
final class StoreServices implements AutoCloseable {
  private final BundleContext context;
  private final Whiteboard whiteboard;
  private final BundlorNodeStore store;
  private final Deque<Registration> registrations = new ArrayDeque<>();

  StoreServices(BundleContext context, BundlorNodeStore store) {
    this.context = context;
    whiteboard = new OsgiWhiteboard(context);
    this.store = store;
  }

  void publish(BlobStore blobs, boolean withMounts) {
    String repositoryId = Objects.requireNonNull(ClusterRepositoryInfo.getOrCreateId(store));
    DataStoreShare.claim(store, blobs);
    ObserverTracker observers = new ObserverTracker(store);
    observers.start(context);
    registrations.push(observers::stop);
    if (withMounts) {
      register(MountInfoProvider.class, Mounts.defaultMountInfoProvider());
    }
    // For the components of this bundle.
    register(BundlorNodeStore.class, store);
    register(Checkpoints.class, store.storedCheckpoints());
    registrations.push(
        WhiteboardUtils.registerMBean(
            whiteboard,
            CheckpointMBean.class,
            new CheckpointsBean(store.storedCheckpoints()),
            CheckpointMBean.TYPE,
            "Bundlor checkpoint management"));
    register(Descriptors.class, new ClusterDescriptors(store, repositoryId));
    if (store.documents().isShared()) {
      register(Clusterable.class, store);
      register(NodeStore.class, store);
    } else {
      register(NodeStore.class, new Unclustered(store));
    }
  }

  @Override
  public void close() {
    while (!registrations.isEmpty()) {
      registrations.pop().unregister();
    }
  }

  private <T> void register(Class<T> type, T service) {
    registrations.push(whiteboard.register(type, service, Map.of()));
  }

  /**
   * Hides that the store is {@link Clusterable}. Oak would else guard each indexing lane with a
   * lease, which holds indexing up for a quarter of an hour after a crash.
   */
  private static final class Unclustered extends ProxyNodeStore implements Observable {
    private final BundlorNodeStore store;

    Unclustered(BundlorNodeStore store) {
      this.store = store;
    }

    @Override
    protected NodeStore getNodeStore() {
      return store;
    }

    @Override
    public Closeable addObserver(Observer observer) {
      return store.addObserver(observer);
    }
  }
}
