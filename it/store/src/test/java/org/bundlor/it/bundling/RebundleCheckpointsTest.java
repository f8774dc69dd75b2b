package org.bundlor.it.bundling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.plugins.index.AsyncIndexUpdate;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStateUtils;
import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.BsonString;
import org.bundlor.api.Progress;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.format.Fields;
import org.bundlor.format.JournalEntry;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.rebundle.Rebundler;
import org.bundlor.it.Changes;
import org.bundlor.it.Member;
import org.bundlor.it.Storage;
import org.bundlor.it.Stores;
import org.bundlor.it.gc.Intercepted;
import org.bundlor.rules.LayeredRules;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What two lanes find to index, in an Oak that compares without the journal as after 12 hours. */
@Tag("mongo")
class RebundleCheckpointsTest {
  private static final List<String> LANES = List.of("async", "fulltext-async");
  private static final String TYPE = "t:root";

  @AutoClose private final TestMongo mongo = TestMongo.fresh();
  @AutoClose private final Storage storage = Storage.open(mongo.uri());
  private final List<String> indexed = new ArrayList<>();
  private DocumentNodeStore oak;
  private long ticks;

  @AfterEach
  void stopOak() {
    oak.dispose();
    Stores.assertSound(mongo.uri());
  }

  @Test
  void afterAKillAtAnyWriteTheLanesFindTheRealChangesAndNoOthers() {
    startOak(false);
    List<Boolean> bundledAtKill = new ArrayList<>();
    for (int writes = 0; ; writes++) {
      String path = "/n" + writes;
      addUnbundled(path, node -> {});
      Runnable unindexed = () -> save(root -> root.setProperty("late", path));

      boolean killed = rebundleUntil(writes, path, unindexed);

      for (String lane : LANES) {
        assertThat(work(lane)).as("%s after %d writes", lane, writes).containsOnly("^ /@late");
      }
      if (!killed) {
        break;
      }
      bundledAtKill.add(isBundle(path));
    }
    assertThat(bundledAtKill).startsWith(false).endsWith(true);
    assertThat(oak.checkpoints()).hasSameSizeAs(LANES);
  }

  @Test
  void aLargeCommitTakesTheLanesAlongToo() {
    startOak(false);
    String text = "x".repeat(3000);
    addUnbundled("/n", n -> IntStream.range(0, 400).forEach(i -> n.child("c").child(i + text)));
    rebundle("/n", () -> {});
    save(
        root -> Trees.create(root, OakStores.RULES_PATH).child(TYPE).setProperty("disabled", true));

    rebundle("/n", () -> {});

    assertThat(mongo.collection("journal").countDocuments(Filters.regex("_id", "^b"))).isPositive();
    assertThat(isBundle("/n")).isFalse();
    LANES.forEach(lane -> assertThat(work(lane)).isEmpty());
  }

  @Test
  void aChangeToANodeIsIndexedBeforeTheNodeMoves() {
    startOak(false);
    addUnbundled("/n", node -> {});

    rebundle("/n", () -> save(root -> Trees.create(root, "/n/c").setProperty("p", 1)));

    assertThat(isBundle("/n")).isTrue();
    assertThat(indexed).filteredOn("+ /n/c/@p"::equals).hasSameSizeAs(LANES);
  }

  @Test
  void aRemovalBelowANodeIsIndexedBeforeTheNodeMoves() {
    startOak(false);
    addUnbundled("/n", node -> node.child("c").child("gone"));
    // With the root as the commit root, it leaves no entry on the documents that move.
    Consumer<NodeBuilder> removal =
        root -> Trees.create(root.setProperty("late", "now"), "/n/c/gone").remove();

    rebundle("/n", () -> save(removal));
    LANES.forEach(this::runLane);

    assertThat(isBundle("/n")).isTrue();
    assertThat(indexed).filteredOn("- /n/c/gone"::equals).hasSameSizeAs(LANES);
  }

  @Test
  void aCycleThatHasBegunUnseenKeepsItsCheckpoint() {
    startOak(true);
    addUnbundled("/n", node -> {});
    Runnable begin = () -> save(root -> root.child(":async").setProperty("async-lease", 1L << 60));

    try (BundlorNodeStore store = join(storage.documents())) {
      Progress unseen = Rebundling.afterNodes(1, begin, note -> {});
      assertThatThrownBy(() -> run(store, "/n", unseen)).hasMessageContaining("lane 'async'");
    }

    oak.runBackgroundOperations();
    assertThat(isBundle("/n")).isFalse();
  }

  private void startOak(boolean visible) {
    mongo
        .collection("settings")
        .insertOne(
            new BsonDocument("_id", new BsonString(JournalEntry.TAIL_ID))
                .append(JournalEntry.TAIL_FIELD, new BsonInt64(1L << 50)));
    oak = OakStores.open(mongo.uri(), b -> b.setAsyncDelay(0).setClusterInvisible(!visible));
    save(root -> root.setProperty("late", "").setProperty("tick", 0L));
    OakStores.setRules(oak, Map.of(TYPE, List.of("c")));
    LANES.forEach(this::runLane);
  }

  /** A type that comes later does not start a bundle. */
  private void addUnbundled(String path, Consumer<NodeBuilder> fill) {
    save(root -> fill.accept(Trees.create(root, path).setProperty("p", 0)));
    save(
        root ->
            Trees.create(root, path).setProperty("jcr:primaryType", TYPE, Type.NAME).child("c"));
  }

  private void rebundle(String path, Runnable afterCatchUp) {
    assertThat(rebundleUntil(Integer.MAX_VALUE / 2, path, afterCatchUp)).isFalse();
  }

  /** Cuts the job off after some writes from its walk on, and tells whether it got that far. */
  private boolean rebundleUntil(int writes, String path, Runnable afterCatchUp) {
    Thread job = Thread.currentThread();
    AtomicInteger left = new AtomicInteger(Integer.MAX_VALUE);
    DocumentStore mortal =
        Intercepted.store(
            storage.documents(),
            (method, arguments) -> {
              boolean counts = Thread.currentThread().equals(job) && method.startsWith("write");
              if (left.addAndGet(counts ? -1 : 0) < 0) {
                throw new IllegalStateException("Killed");
              }
            });
    BundlorNodeStore store = join(mortal);
    Runnable arm =
        () -> {
          afterCatchUp.run();
          exchange(store);
          left.set(writes);
        };
    try (store) {
      run(store, path, Rebundling.afterNodes(1, arm, note -> {}));
      left.set(Integer.MAX_VALUE);
    } catch (RuntimeException e) {
      if (left.get() >= 0) {
        throw e;
      }
      mongo
          .collection("clusterNodes")
          .updateOne(Filters.eq(store.getInstanceId()), Updates.set("leaseEnd", 1L));
      oak.getDocumentStore().invalidateCache();
      oak.getLastRevRecoveryAgent().recover(Integer.parseInt(store.getInstanceId()));
    }
    oak.runBackgroundOperations();
    return left.get() < 0;
  }

  private BundlorNodeStore join(DocumentStore documents) {
    return BundlorNodeStore.open(documents, storage.blobs(), new LayeredRules(), Member.SETTINGS);
  }

  private void run(BundlorNodeStore store, String path, Progress progress) {
    new Rebundler(store, new LayeredRules(), progress)
        .run(
            path,
            (lane, alone) -> {
              exchange(store);
              // Oak's lane stays where it is unless something has changed.
              save(root -> root.setProperty("tick", ++ticks));
              if (!oak.getRoot().getChildNode(":async").hasProperty(lane + "-lease")) {
                LANES.forEach(this::runLane);
              }
              exchange(store);
            },
            Duration.ZERO);
  }

  private void exchange(BundlorNodeStore store) {
    store.publish();
    new Member(store, () -> {}).catchUpWith(new Member(oak, () -> {}));
  }

  private void runLane(String name) {
    if (oak.getRoot().getChildNode(":async").hasProperty(name)) {
      indexed.addAll(work(name));
    }
    try (var lane = new AsyncIndexUpdate(name, oak, (type, definition, root, callback) -> null)) {
      lane.run();
      assertThat(lane.isFailing()).isFalse();
    }
    oak.runBackgroundOperations();
  }

  private Set<String> work(String lane) {
    NodeState root = oak.getRoot();
    Set<String> changes =
        Changes.between(oak.retrieve(root.getChildNode(":async").getString(lane)), root);
    changes.removeIf(change -> change.contains("/:async"));
    return changes;
  }

  private boolean isBundle(String path) {
    return NodeStateUtils.getNode(oak.getRoot(), path).hasProperty(Fields.PATTERN);
  }

  private void save(Consumer<NodeBuilder> change) {
    OakStores.commit(oak, change);
    oak.runBackgroundOperations();
  }
}
