package org.bundlor.it.bundling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.bundlor.it.bundling.Rebundling.afterNodes;

import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.commit.Observable;
import org.apache.jackrabbit.oak.spi.commit.Observer;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.format.RevisionVector;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.checkpoint.StoredCheckpoints;
import org.bundlor.impl.gc.BlobCollector;
import org.bundlor.impl.rebundle.RebundleReport;
import org.bundlor.it.Changes;
import org.bundlor.it.Member;
import org.bundlor.it.Member.Kind;
import org.bundlor.it.OddContent;
import org.bundlor.it.SharedDatabase;
import org.bundlor.it.Storage;
import org.bundlor.it.Stores;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class RebundleTest extends SharedDatabase {
  private static final String TYPE = "t:root";

  @Test
  void assetsGoIntoBundlesAndBackWithTheirBinaries() {
    new Assets(1, 5000).populate(bundlor.store(), 120);
    var content = Trees.flatten(node(bundlor, "/content"));
    OakStores.setRules(bundlor.store(), Assets.RULES);

    RebundleReport in = Rebundling.run(bundlor, "/");
    assertThat(List.of(in.changed(), in.documentsRemoved())).containsExactly(120L, 120L * 9);
    collectWithBinaries();
    assertThat(documents("/a0")).hasSize(120 * Assets.BUNDLED_DOCUMENTS);
    assertThat(Trees.flatten(node(bundlor, "/content"))).isEqualTo(content);

    disable(Assets.TYPE);
    RebundleReport out = Rebundling.run(bundlor, "/");
    assertThat(out.documentsAdded()).as("renditions start bundles of files").isEqualTo(120 * 6);
    collectWithBinaries();
    assertThat(Trees.flatten(node(bundlor, "/content"))).isEqualTo(content);
  }

  @Test
  void oddNamesAndValuesMoveInAndOutUnchanged() {
    bundlor.commit(
        root -> {
          NodeBuilder top = typed(root);
          OddContent.addNames(top);
          OddContent.addValues(OddContent.deepNode(top.child("deep")));
        });
    NodeState before = node(bundlor, "/n");

    setRule("**");
    Rebundling.run(bundlor, "/n");
    assertThat(Rebundling.liveDocuments(bundlor, "/n")).isEqualTo(1);
    assertThat(Changes.between(before, node(bundlor, "/n"))).isEmpty();
    Rebundling.collect(bundlor);
    before = node(bundlor, "/n");

    disable(TYPE);
    Rebundling.run(bundlor, "/n");
    assertThat(Rebundling.layout(bundlor, "/n").values()).containsOnly(true);
    assertThat(Changes.between(before, node(bundlor, "/n"))).isEmpty();
  }

  @Test
  void aBundleWhoseTypeHasNoRuleStays() {
    setRule("c");
    bundlor.commit(root -> typed(root).child("c"));
    bundlor.commit(root -> Trees.create(root, OakStores.RULES_PATH).child(TYPE).remove());

    assertThat(Rebundling.run(bundlor, "/").changed()).isZero();
    assertThat(documents(":/n")).containsExactly("1:/n");
  }

  @Test
  void onlyTheGivenSubtreeChangesAndADryRunWritesNothing() {
    bundlor.commit(root -> Stream.of("a", "b").forEach(n -> typed(root.child(n)).child("c")));
    setRule("c");
    bundlor.runBackgroundWork();
    String nodes = hashOfNodes();

    assertThat(Rebundling.dryRun(bundlor, "/").documentsRemoved()).isEqualTo(2);
    assertThat(hashOfNodes()).isEqualTo(nodes);

    Rebundling.run(bundlor, "/a");
    assertThat(Rebundling.layout(bundlor, "/"))
        .containsEntry("a/n/c", false)
        .containsEntry("b/n/c", true);
    assertThatThrownBy(() -> Rebundling.run(bundlor, "/A")).hasMessageContaining("no node /A");
  }

  @Test
  void whatOakWouldMisreadOrIsTooLargeStaysOutForGood() {
    bundlor.commit(
        root -> {
          NodeBuilder top = typed(root);
          Stream.of("web", "web2", "x;y").forEach(name -> top.child(name).setProperty(name, 1));
          top.child("large").setProperty("text", "x".repeat(300_000));
        });
    setRule("**");

    assertThat(Rebundling.run(bundlor, "/").narrowed()).isEqualTo(1);

    assertThat(Rebundling.store(bundlor).locate("/n").orElseThrow().pattern().paths())
        .containsExactly("web2");
    assertThat(Rebundling.run(bundlor, "/").changed()).isZero();
  }

  @Test
  void aFrozenBundleIsLeftAlone() {
    setRule("**");
    bundlor.commit(root -> typed(root).child("z").setProperty("text", "x".repeat(190_000)));
    bundlor.commit(
        root ->
            IntStream.range(10, 30)
                .forEach(i -> typed(root).child("c" + i).setProperty("text", "x".repeat(5000))));

    assertThat(Rebundling.layout(bundlor, "/n").values()).contains(true, false);
    assertThat(Rebundling.run(bundlor, "/").changed()).isZero();
  }

  @Test
  void aCheckpointThatIsNoLanesIsRefusedByName() {
    bundlor.commit(root -> typed(root).child("c"));
    setRule("c");
    String checkpoint = bundlor.store().checkpoint(3_600_000);

    assertThatThrownBy(() -> Rebundling.run(bundlor, "/"))
        .isInstanceOf(BundlorException.class)
        .hasMessageContainingAll(checkpoint, "Nothing was rebundled");
    assertThat(Rebundling.dryRun(bundlor, "/").changed()).isEqualTo(1);

    bundlor.store().release(checkpoint);
    assertThat(Rebundling.run(bundlor, "/").changed()).isEqualTo(1);
  }

  @Test
  void aCheckpointThatAppearsMeanwhileStopsTheJob() {
    new Assets(1).populate(bundlor.store(), 120);
    OakStores.setRules(bundlor.store(), Assets.RULES);
    List<String> checkpoints = new ArrayList<>();
    Progress progress =
        afterNodes(1000, () -> checkpoints.add(bundlor.store().checkpoint(3_600_000)), note -> {});

    assertThatThrownBy(() -> Rebundling.run(bundlor, "/", progress))
        .satisfies(e -> assertThat(e).hasMessageContainingAll(checkpoints.get(0), "Run it again"));
    assertThat(Rebundling.dryRun(bundlor, "/").changed()).isBetween(1L, 119L);
  }

  @Test
  void aCheckpointThatMissesTheLastCommitIsNoSuccess() throws IOException {
    bundlor.commit(root -> typed(root).child("c"));
    setRule("c");
    BundlorNodeStore store = Rebundling.store(bundlor);
    RevisionVector before = RevisionVector.parse(store.getVisibilityToken());
    var late = new StoredCheckpoints(store.documents(), () -> before);
    Observer afterTheCommit =
        (root, info) -> {
          if (!info.isExternal()) {
            late.create(Duration.ofHours(1), Map.of());
          }
        };

    try (Closeable unused = store.addObserver(afterTheCommit)) {
      assertThatThrownBy(() -> Rebundling.run(bundlor, "/"))
          .satisfies(e -> assertThat(e).hasMessageContaining(late.list().get(0).name()));
    }
  }

  @Test
  void aClusterIdThatNeverSweptIsRefused() {
    int id;
    try (Member old = Member.open(Kind.BUNDLOR, mongo.uri())) {
      id = old.id();
    }
    mongo.collection("nodes").updateOne(Filters.eq("0:/"), Updates.unset("_sweepRev.r0-0-" + id));

    assertThatThrownBy(() -> Rebundling.run(bundlor, "/")).hasMessageContaining("cluster id " + id);
  }

  static Stream<Arguments> races() {
    return Stream.of(Kind.values())
        .flatMap(kind -> Stream.of(true, false).map(into -> Arguments.of(kind, into)));
  }

  /** The deepest one is the hazard: by itself it touches no document that gains or loses a node. */
  @ParameterizedTest(name = "{0}, into a bundle: {1}")
  @MethodSource("races")
  void aSaveThatMissedTheCommitIsNeitherLostNorHidden(Kind kind, boolean intoBundle)
      throws CommitFailedException {
    List<String> paths = List.of("/n", "/n/c", "/n/c/own", "/n/c/own/deep/deeper");
    try (Member stale = Member.open(kind, mongo.uri())) {
      for (String path : paths) {
        bundlor.commit(root -> root.getChildNode("n").remove());
        setRule(intoBundle ? "other" : "c");
        bundlor.commit(root -> Trees.create(typed(root), "/c/own/deep/deeper"));
        setRule(intoBundle ? "c" : "other");
        stale.catchUpWith(bundlor);
        NodeBuilder late = stale.root().builder();
        Trees.create(late, path).setProperty("late", true);
        AtomicBoolean done = new AtomicBoolean();

        stale
            .store()
            .merge(
                late,
                (before, after, info) -> {
                  if (!done.getAndSet(true)) {
                    assertThat(Rebundling.run(bundlor, "/n").changed()).isEqualTo(1);
                  }
                  return after;
                },
                CommitInfo.EMPTY);

        bundlor.catchUpWith(stale);
        stale.catchUpWith(bundlor);
        assertThat(node(bundlor, path).getBoolean("late")).as(path).isTrue();
        Trees.assertSame(node(bundlor, "/n"), node(stale, "/n"));
        Stores.assertSound(mongo.uri());
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aSaveThatIsNotPublishedYetIsWaitedFor(Kind kind) {
    bundlor.commit(root -> typed(root).child("c").setProperty("p", 1));
    setRule("c");
    bundlor.runBackgroundWork();
    try (Member slow =
        kind == Kind.OAK
            ? Member.oak(mongo.uri(), Duration.ofSeconds(1))
            : Member.bundlor(
                mongo.uri(), Member.SETTINGS.withSyncInterval(Duration.ofSeconds(1)))) {
      Runnable save = () -> slow.commit(root -> root.child("n").child("c").setProperty("p", 2));

      Rebundling.run(bundlor, "/n", afterNodes(2, save, note -> {}));
    }

    assertThat(Rebundling.layout(bundlor, "/n")).containsEntry("c", false);
    assertThat(node(bundlor, "/n/c").getLong("p")).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource
  void observersSeeNoChange(Kind kind) throws Exception {
    new Assets(1).populate(bundlor.store(), 10);
    OakStores.setRules(bundlor.store(), Assets.RULES);
    bundlor.runBackgroundWork();
    try (Member watcher = Member.open(kind, mongo.uri())) {
      List<NodeState> roots = new CopyOnWriteArrayList<>();
      ((Observable) watcher.store())
          .addObserver((root, info) -> roots.add(root.getChildNode("content")));
      Trees.count(watcher.root());

      Rebundling.run(bundlor, "/");
      watcher.catchUpWith(bundlor);
      disable(Assets.TYPE);
      Rebundling.run(bundlor, "/");
      watcher.catchUpWith(bundlor);
      await().atMost(Stores.PATIENCE).until(() -> roots.size() > 2);

      for (int i = 1; i < roots.size(); i++) {
        assertThat(Changes.between(roots.get(i - 1), roots.get(i))).isEmpty();
        Trees.assertSame(roots.get(0), roots.get(i));
      }
    }
  }

  @Test
  void moreStampsThanFitInMemoryGoThroughABranch() {
    setRule("c");
    bundlor.commit(root -> typed(root).child("c"));
    String longName = "x".repeat(4000);
    bundlor.commit(
        root ->
            IntStream.range(0, 300).forEach(i -> root.child("n").child("c").child(i + longName)));
    disable(TYPE);
    long merges = branchMerges();

    try (Member unused = Member.open(Kind.BUNDLOR, mongo.uri())) {
      assertThat(Rebundling.run(bundlor, "/n").documentsAdded()).isEqualTo(1);
    }

    assertThat(branchMerges()).isGreaterThan(merges);
    assertThat(node(bundlor, "/n/c").getChildNodeNames()).hasSize(300);
  }

  @Test
  void aSaveWhoseCommitRootHasJustEnteredABundleOutlivesThatDocument() throws Exception {
    List<String> paths = List.of("/n/c/a", "/n/c/b");
    bundlor.commit(root -> paths.forEach(path -> Trees.create(root, path)));
    bundlor.commit(RebundleTest::typed);
    setRule("c");
    bundlor.runBackgroundWork();
    try (Member stale = Member.open(Kind.BUNDLOR, mongo.uri())) {
      NodeBuilder late = stale.root().builder();
      paths.forEach(path -> Trees.create(late, path).setProperty("late", true));
      stale
          .store()
          .merge(
              late,
              (before, after, info) -> {
                assertThat(Rebundling.run(bundlor, "/n").changed()).isOne();
                return after;
              },
              CommitInfo.EMPTY);
      bundlor.catchUpWith(stale);
    }
    var commitRoot = Filters.and(Filters.eq("2:/n/c"), Filters.exists("_revisions"));
    assertThat(mongo.collection("nodes").countDocuments(commitRoot)).isOne();

    Rebundling.collect(bundlor);

    assertThat(documents(":/n/c$")).isEmpty();
    assertThat(paths).allMatch(path -> node(bundlor, path).getBoolean("late"));
  }

  @Test
  void aBundleThatOakFilledToTheLimitIsFrozenAndThenTakenApart() {
    setRule("**");
    bundlor.runBackgroundWork();
    try (Member oak = Member.open(Kind.OAK, mongo.uri())) {
      for (int i = 10; i < 26; i++) {
        String name = "c" + i;
        oak.commit(root -> typed(root).child(name).setProperty("text", "x".repeat(1_000_000)));
      }
      bundlor.catchUpWith(oak);
    }

    bundlor.commit(root -> root.child("n").child("new"));
    assertThat(Rebundling.layout(bundlor, "/n")).containsEntry("new", true);

    assertThat(Rebundling.run(bundlor, "/n").documentsAdded()).isEqualTo(16);
  }

  @Test
  void aNodeThatCannotBeBundledIsNamedAndHoldsUpNoOther() {
    bundlor.commit(root -> Stream.of("a", "b").forEach(n -> typed(root.child(n)).child("c")));
    bundlor.runBackgroundWork();
    try (Member oak = Member.open(Kind.OAK, mongo.uri())) {
      oak.commit(root -> Trees.create(root, "/a/n/c").setProperty(":doc-mine", 1));
      bundlor.catchUpWith(oak);
    }
    setRule("c");
    List<String> notes = new ArrayList<>();

    assertThatThrownBy(() -> Rebundling.run(bundlor, "/", afterNodes(0, () -> {}, notes::add)))
        .hasMessageContaining("1 of the nodes");

    assertThat(notes).singleElement().asString().contains("/a/n", ":doc-mine");
    assertThat(Rebundling.layout(bundlor, "/b")).containsEntry("n/c", false);
  }

  private void collectWithBinaries() {
    Rebundling.collect(bundlor);
    try (Storage storage = Storage.open(mongo.uri())) {
      new BlobCollector(storage.documents(), storage.blobs())
          .collect(Duration.ZERO, false, Progress.NONE);
    }
    assertThat(mongo.collection("blobs").countDocuments()).isEqualTo(120);
    Stores.assertSound(mongo.uri());
  }

  private long branchMerges() {
    return mongo.collection("journal").countDocuments(Filters.regex("_id", "^b"));
  }

  private String hashOfNodes() {
    return mongo.fingerprint().lines().filter(line -> line.startsWith("nodes=")).findAny().get();
  }

  private void setRule(String pattern) {
    OakStores.setRules(bundlor.store(), Map.of(TYPE, List.of(pattern)));
  }

  private void disable(String type) {
    bundlor.commit(
        root -> Trees.create(root, OakStores.RULES_PATH).child(type).setProperty("disabled", true));
  }

  private static NodeBuilder typed(NodeBuilder parent) {
    return parent.child("n").setProperty("jcr:primaryType", TYPE, Type.NAME);
  }
}
