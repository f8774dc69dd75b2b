package org.bundlor.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.plugins.commit.AnnotatingConflictHandler;
import org.apache.jackrabbit.oak.plugins.commit.ConflictHook;
import org.apache.jackrabbit.oak.plugins.commit.ConflictValidatorProvider;
import org.apache.jackrabbit.oak.plugins.document.Collection;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.plugins.document.NodeDocument;
import org.apache.jackrabbit.oak.plugins.document.RevisionVector;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.commit.CompositeHook;
import org.apache.jackrabbit.oak.spi.commit.EditorHook;
import org.apache.jackrabbit.oak.spi.state.Clusterable;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.bundlor.impl.cluster.MemberEntry;
import org.bundlor.rules.LayeredRules;
import org.bundlor.testing.OakStores;

/** A running cluster member of either implementation. Both follow the rules in the repository. */
public record Member(NodeStore store, Runnable closer) implements AutoCloseable {
  public enum Kind {
    OAK,
    BUNDLOR
  }

  /** A quick rhythm, and the longest lease whose writes still run out within two seconds. */
  public static final StoreSettings SETTINGS =
      StoreSettings.defaults()
          .withSyncInterval(Duration.ofMillis(50))
          .withLease(Duration.ofSeconds(24));

  private static final int OAK_UPDATE_LIMIT = 2000;
  private static final int BUNDLOR_UPDATE_LIMIT = 100_000;

  public static Member open(Kind kind, String location) {
    return kind == Kind.OAK ? oak(location, SETTINGS.syncInterval()) : bundlor(location, SETTINGS);
  }

  public static Member bundlor(String location, StoreSettings settings) {
    Storage storage = Storage.open(location);
    try {
      BundlorNodeStore store =
          BundlorNodeStore.open(storage.documents(), storage.blobs(), new LayeredRules(), settings);
      return new Member(
          store,
          () -> {
            try (storage) {
              store.close();
            }
          });
    } catch (RuntimeException e) {
      storage.close();
      throw e;
    }
  }

  /** Oak, with its background work at this interval; with zero, only when asked for. */
  public static Member oak(String uri, Duration syncInterval) {
    int id = freeClusterId(uri);
    DocumentNodeStore store =
        OakStores.open(
            uri,
            builder ->
                builder
                    .setClusterId(id)
                    .setUpdateLimit(OAK_UPDATE_LIMIT)
                    // After a conflict Oak can wait a minute for a commit that it has rolled back.
                    .setSuspendTimeoutMillis(500)
                    .setAsyncDelay((int) syncInterval.toMillis()));
    return new Member(store, store::dispose);
  }

  public int id() {
    return Integer.parseInt(((Clusterable) store).getInstanceId());
  }

  public NodeState root() {
    return store.getRoot();
  }

  public void commit(Consumer<NodeBuilder> change) {
    OakStores.commit(store, change);
  }

  public void merge(NodeBuilder root) throws CommitFailedException {
    var refuseConflicts =
        new CompositeHook(
            new ConflictHook(new AnnotatingConflictHandler()),
            new EditorHook(new ConflictValidatorProvider()));
    store.merge(root, refuseConflicts, CommitInfo.EMPTY);
  }

  /**
   * Sets the property {@code spilled}, with so much work that this member moves the builder's
   * changes to a stored branch. Oak counts what differs; Bundlor counts calls.
   */
  public void spillToBranch(NodeBuilder node) {
    if (store instanceof DocumentNodeStore) {
      IntStream.range(0, 2 * OAK_UPDATE_LIMIT).forEach(i -> node.setProperty("filler" + i, true));
      IntStream.range(0, 2 * OAK_UPDATE_LIMIT).forEach(i -> node.removeProperty("filler" + i));
      node.setProperty("spilled", true);
    } else {
      IntStream.rangeClosed(0, BUNDLOR_UPDATE_LIMIT)
          .forEach(i -> node.setProperty("spilled", true));
    }
  }

  /** Publishes now. Oak also splits documents and looks for news. */
  public void runBackgroundWork() {
    if (store instanceof DocumentNodeStore oak) {
      oak.runBackgroundOperations();
    } else {
      ((BundlorNodeStore) store).publish();
    }
  }

  /** Returns once this member sees all that the other one has committed. */
  public void catchUpWith(Member other) {
    other.runBackgroundWork();
    String token = other.published();
    runBackgroundWork();
    try {
      assertThat(((Clusterable) store).isVisible(token, Stores.PATIENCE.toMillis())).isTrue();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    closer.run();
  }

  /** Oak's head can hold a revision without content, which it may not publish for a minute. */
  private String published() {
    if (store instanceof DocumentNodeStore oak) {
      NodeDocument root = oak.getDocumentStore().find(Collection.NODES, "0:/", 0);
      return new RevisionVector(root.getLastRev().values()).asString();
    }
    return ((Clusterable) store).getVisibilityToken();
  }

  /** Left to choose, Oak would wait for the lease of another Oak in the same directory to end. */
  private static int freeClusterId(String uri) {
    try (Storage storage = Storage.open(uri)) {
      List<MemberEntry> all = MemberEntry.all(storage.documents());
      return all.stream()
          .filter(entry -> !entry.isActive())
          .findFirst()
          .map(MemberEntry::id)
          .orElse(all.size() + 1);
    }
  }
}
