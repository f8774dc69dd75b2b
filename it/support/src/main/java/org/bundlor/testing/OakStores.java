package org.bundlor.testing;

import com.mongodb.ConnectionString;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.plugins.document.LeaseCheckMode;
import org.apache.jackrabbit.oak.plugins.document.mongo.MongoDocumentNodeStoreBuilder;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.commit.EmptyHook;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStore;

/**
 * Oak's own document node store on a test database, as the oracle and the peer. The connection
 * string must name the database. End each store with {@code dispose()}, which also publishes it.
 */
public final class OakStores {
  /** Where Oak keeps its bundling rules. */
  public static final String RULES_PATH = "/jcr:system/rep:documentStore/bundlor";

  private OakStores() {}

  /** Opens Oak with binaries in the {@code blobs} collection. It follows the stored rules. */
  public static DocumentNodeStore open(String uri) {
    return open(uri, builder -> {});
  }

  /**
   * Opens Oak with changed settings, such as {@code setClusterId}, {@code setBlobStore}, or {@code
   * setAsyncDelay(0)} to run the background work only on {@code runBackgroundOperations()}.
   */
  public static DocumentNodeStore open(
      String uri, Consumer<MongoDocumentNodeStoreBuilder> settings) {
    var builder = MongoDocumentNodeStoreBuilder.newMongoDocumentNodeStoreBuilder();
    // A stalled test machine must not cost Oak its lease.
    builder.setLeaseCheckMode(LeaseCheckMode.DISABLED);
    // Oak wraps sessions in a class built for driver 5.2. It needs them only to read secondaries.
    builder.setClientSessionDisabled(true);
    settings.accept(builder);
    // Last, because it reads the settings above.
    builder.setMongoDB(uri, Objects.requireNonNull(new ConnectionString(uri).getDatabase()), 16);
    return builder.build();
  }

  /** Opens Oak and stores these rules, by node type. They apply from the next commit. */
  public static DocumentNodeStore openWithRules(String uri, Map<String, List<String>> rules) {
    DocumentNodeStore store = open(uri);
    setRules(store, rules);
    return store;
  }

  /** Opens Oak without a cluster id. It sees what has been published. */
  public static DocumentNodeStore openReadOnly(String uri) {
    return open(uri, builder -> builder.setReadOnlyMode().setAsyncDelay(0));
  }

  /** Stores rules at Oak's location, in any node store. */
  public static void setRules(NodeStore store, Map<String, List<String>> rules) {
    commit(
        store,
        root -> {
          NodeBuilder location = Trees.create(root, RULES_PATH);
          rules.forEach(
              (type, patterns) ->
                  location
                      .child(type)
                      .setProperty("jcr:primaryType", "oak:Unstructured", Type.NAME)
                      .setProperty("pattern", patterns, Type.STRINGS));
        });
  }

  /** Merges one change into any node store, without hooks, and returns the new root. */
  public static NodeState commit(NodeStore store, Consumer<NodeBuilder> change) {
    NodeBuilder root = store.getRoot().builder();
    change.accept(root);
    try {
      return store.merge(root, EmptyHook.INSTANCE, CommitInfo.EMPTY);
    } catch (CommitFailedException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }
}
