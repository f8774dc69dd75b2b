package org.bundlor.it.gc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bundlor.it.gc.Site.heat;
import static org.bundlor.testing.OakStores.commit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.commit.EmptyHook;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.JournalEntry;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.format.SplitLink;
import org.bundlor.format.SplitType;
import org.bundlor.format.Write;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.checkpoint.StoredCheckpoints;
import org.bundlor.impl.cluster.Repositories;
import org.bundlor.impl.gc.RevisionCollector;
import org.bundlor.impl.gc.RevisionReport;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The collection of revisions, on either back end. */
abstract class RevisionsContract {
  private static final long HOUR = 3_600_000;

  @TempDir Path directory;
  @AutoClose Site site;

  abstract Site open();

  @BeforeEach
  void openSite() {
    site = open();
  }

  @Test
  void removesDeletedSubtreesAndNothingElse() {
    BundlorNodeStore member = site.member();
    OakStores.setRules(member, Assets.RULES);
    new Assets(1).populate(member, 20);
    commit(member, root -> Trees.create(root, "/gone/a/b/c"));
    commit(member, root -> Trees.create(root, Assets.path(3)).remove());
    NodeState after = commit(member, root -> root.child("gone").remove());
    var expected = Trees.flatten(after);
    member.publish();
    int before = site.all(Table.NODES).size();

    assertThat(site.collect().documents()).isEqualTo(4 + Assets.BUNDLED_DOCUMENTS);

    assertThat(site.all(Table.NODES)).hasSize(before - 4 - Assets.BUNDLED_DOCUMENTS);
    assertThat(Trees.flatten(site.reader().getRoot())).isEqualTo(expected);
    assertThat(site.faults()).isEmpty();
    assertThat(site.collect().documents()).isZero();
  }

  @Test
  void sparesTheLastDayByDefault() {
    site.write(this::leaveGarbage);

    RevisionReport report = site.collect(RevisionCollector.DEFAULT_AGE, false);

    assertThat(report.documents() + report.splitDocuments() + report.journalEntries()).isZero();
    assertThat(site.document("/gone")).isNotNull();
  }

  @Test
  void aDryRunCountsWhatWouldGoAndWritesNothing() {
    site.write(this::leaveGarbage);
    new StoredCheckpoints(site.documents).create(Duration.ofMillis(-1), Map.of());

    RevisionReport dry =
        new RevisionCollector(Intercepted.readOnly(site.documents))
            .collect(Duration.ZERO, true, Progress.NONE);
    RevisionReport real = site.collect();

    assertThat(dry).usingRecursiveComparison().ignoringFields("horizon").isEqualTo(real);
    assertThat(real.documents()).isEqualTo(2);
    assertThat(real.splitDocuments()).isGreaterThan(1);
    assertThat(real.journalEntries()).isPositive();
    assertThat(real.expiredCheckpoints()).isOne();
    assertThat(new StoredCheckpoints(site.documents).list()).isEmpty();
    assertThat(site.splits()).isEmpty();
  }

  @Test
  void keepsWhatACheckpointSeesThoughItsNameIsNewerThanTheRemoval() {
    BundlorNodeStore member = site.member();
    commit(member, root -> root.child("a").setProperty("p", 1L));
    member.publish();
    RevisionVector before = Repositories.root(site.documents).vector(Fields.LAST_REV);
    commit(member, root -> root.child("a").remove());
    member.publish();
    String name =
        new StoredCheckpoints(site.documents, () -> before)
            .create(Duration.ofHours(1), Map.of())
            .name();

    assertThat(site.collect().heldBy()).isEqualTo(name);
    assertThat(site.reader().retrieve(name).getChildNode("a").getLong("p")).isOne();

    member.release(name);
    assertThat(site.collect().documents()).isOne();
  }

  @Test
  void keepsWhatACheckpointStoredDuringThePauseSees() {
    BundlorNodeStore member = site.member();
    commit(member, root -> root.child("a"));
    member.publish();
    RevisionVector before = Repositories.root(site.documents).vector(Fields.LAST_REV);
    commit(member, root -> root.child("a").remove());
    member.publish();
    AtomicInteger memberReads = new AtomicInteger();
    DocumentStore slow =
        Intercepted.store(
            site.documents,
            (method, arguments) -> {
              if (arguments.contains(Table.CLUSTER_NODES) && memberReads.getAndIncrement() == 0) {
                new StoredCheckpoints(site.documents, () -> before)
                    .create(Duration.ofHours(1), Map.of());
              }
            });

    new RevisionCollector(slow, Duration.ZERO).collect(Duration.ZERO, false, Progress.NONE);

    assertThat(site.document("/a")).isNotNull();
  }

  @Test
  void aCheckpointBetweenTwoValuesKeepsTheOlder() {
    BundlorNodeStore member = site.member();
    commit(member, root -> root.child("hot").setProperty("slow", "old"));
    heat(member, "/hot", 0, 600);
    String name = member.checkpoint(HOUR);
    commit(member, root -> root.child("hot").setProperty("slow", "new"));
    heat(member, "/hot", 600, 1000);
    member.publish();

    assertThat(site.collect().splitDocuments()).isPositive();

    NodeState then = site.reader().retrieve(name).getChildNode("hot");
    assertThat(then.getString("slow")).isEqualTo("old");
    assertThat(then.getLong("n")).isEqualTo(599);
    assertThat(site.faults()).isEmpty();
  }

  @Test
  void removesEveryLevelOfALongHistoryAndTheMemberGoesOnSplitting() {
    BundlorNodeStore member = site.member();
    commit(member, root -> Trees.create(root, "/hot/child"));
    heat(member, "/hot", 0, 2200);
    member.publish();
    assertThat(site.splits()).anyMatch(s -> s.number(Fields.SPLIT_TYPE) == SplitType.INTERMEDIATE);

    site.collect();

    assertThat(site.splits()).isEmpty();
    assertThat(SplitLink.of(site.document("/hot"))).isEmpty();
    heat(member, "/hot", 2200, 2600);
    member.publish();
    assertThat(site.document("/hot").entryCount(Fields.STALE_PREVIOUS)).isZero();
    assertThat(site.reader().getRoot().getChildNode("hot").getLong("n")).isEqualTo(2599);
    assertThat(site.faults()).isEmpty();
  }

  @Test
  void keepsARemovalThatIsNotPublished() {
    BundlorNodeStore member =
        site.member(site.documents, Site.SETTINGS.withSyncInterval(Duration.ofHours(1)));
    commit(member, root -> root.child("a"));
    member.publish();
    commit(member, root -> root.child("a").remove());

    assertThat(site.collect().documents()).isZero();
    assertThat(site.reader().getRoot().hasChildNode("a")).isTrue();
  }

  @Test
  void keepsANodeThatIsAddedAgainJustBeforeTheDeleteAndItsParent() {
    BundlorNodeStore member = site.member();
    commit(member, root -> Trees.create(root, "/a/b"));
    commit(member, root -> root.child("a").remove());
    member.publish();
    AtomicBoolean raced = new AtomicBoolean();
    DocumentStore racing =
        Intercepted.store(
            site.documents,
            (method, arguments) -> {
              if (method.equals("writeEach") && !raced.getAndSet(true)) {
                commit(member, root -> Trees.create(root, "/a/b").setProperty("p", 2L));
              }
            });

    RevisionReport report =
        new RevisionCollector(racing, Duration.ZERO).collect(Duration.ZERO, false, Progress.NONE);

    member.publish();
    assertThat(raced).isTrue();
    assertThat(report.documents()).isZero();
    assertThat(site.reader().getRoot().getChildNode("a").getChildNode("b").getLong("p"))
        .isEqualTo(2);
  }

  @Test
  void keepsADocumentWithAChangeUnderWayAndItsAncestors() {
    site.write(
        member -> {
          commit(member, root -> Trees.create(root, "/a/b/c"));
          commit(member, root -> root.child("a").remove());
        });
    String pending = new Revision(System.currentTimeMillis(), 0, 7).toString();
    site.plant(
        Write.update(Ids.of("/a/b/c"))
            .setEntry(Fields.DELETED, pending, "false")
            .setEntry(Fields.COMMIT_ROOT, pending, "0"));

    assertThat(site.collect().documents()).isZero();
  }

  @Test
  void keepsACommitRootAndItsHistoryUntilTheyAreSwept() {
    site.write(
        member -> {
          commit(member, root -> Trees.create(root, "/a/b"));
          commit(member, root -> Trees.create(root, "/hot/child"));
          heat(member, "/hot", 0, 400);
          commit(
              member, root -> root.child("a").setProperty("p", 1L).child("b").setProperty("p", 1L));
          commit(member, root -> root.child("a").remove());
        });
    Revision swept = Repositories.root(site.documents).vector(Fields.SWEEP_REV).get(1);
    site.plant(Write.update(Ids.ROOT).unsetEntry(Fields.SWEEP_REV, Revision.memberKey(1)));

    assertThat(site.collect().splitDocuments()).isZero();
    assertThat(site.document("/a")).isNotNull();

    site.plant(
        Write.update(Ids.ROOT).setEntry(Fields.SWEEP_REV, Revision.memberKey(1), "" + swept));
    assertThat(site.collect().splitDocuments()).isPositive();
    assertThat(site.document("/a")).isNull();
  }

  @Test
  void keepsAShellThatFencesALateInsertWhileAMemberRuns() {
    BundlorNodeStore member = site.member();
    site.plant(
        Write.insertNode(Ids.of("/shell"), "/shell")
            .set(Fields.DELETED_ONCE, true)
            .set(Fields.MODIFIED, Fields.modifiedAt(System.currentTimeMillis())));

    assertThat(site.collect().documents()).isZero();
    member.close();
    assertThat(site.collect().documents()).isOne();
  }

  @Test
  void aLivingNodeStopsBeingACandidate() {
    site.write(
        member -> {
          commit(member, root -> root.child("a"));
          commit(member, root -> root.child("a").remove());
          commit(member, root -> root.child("a"));
        });

    assertThat(site.collect().documents()).isZero();
    assertThat(site.document("/a").has(Fields.DELETED_ONCE)).isFalse();
    assertThat(site.reader().getRoot().hasChildNode("a")).isTrue();
  }

  @Test
  void sparesALargeCommitUnderWayAndRemovesOneThatWasGivenUp() throws CommitFailedException {
    BundlorNodeStore member = site.member();
    commit(member, root -> root.child("old").setProperty("p", 1L));
    NodeBuilder merged = spill(member, "merged");
    spill(member, "abandoned");
    commit(member, root -> root.child("old").remove());
    member.publish();

    assertThat(site.collect().documents()).isZero();
    assertThat(merged.getChildNode("old").getNodeState().getLong("p")).isOne();
    assertThat(site.faults()).isEmpty();

    long nodes = Trees.count(merged.child("merged").getNodeState());
    member.merge(merged, EmptyHook.INSTANCE, CommitInfo.EMPTY);
    member.close();
    assertThat(site.faults()).isEmpty();
    site.collect();

    assertThat(site.all(Table.NODES)).noneMatch(document -> document.id().contains("abandoned"));
    assertThat(Trees.count(site.reader().getRoot().getChildNode("merged"))).isEqualTo(nodes);
    assertThat(site.faults()).isEmpty();
  }

  @Test
  void raisesTheJournalsTailFirstAndKeepsWhatACheckpointNeeds() {
    String[] name = new String[1];
    site.write(
        member -> {
          leaveGarbage(member);
          name[0] = member.checkpoint(HOUR);
          commit(member, root -> root.child("later"));
        });
    assertThat(site.collect().journalEntries()).isZero();
    new StoredCheckpoints(site.documents).release(name[0]);
    long newest =
        site.all(Table.JOURNAL).stream()
            .mapToLong(entry -> entry.number(Fields.MODIFIED))
            .max()
            .orElseThrow();
    DocumentStore watched =
        Intercepted.store(
            site.documents,
            (method, arguments) -> {
              if (method.startsWith("write") && arguments.contains(Table.JOURNAL)) {
                Document tail = site.documents.find(Table.SETTINGS, JournalEntry.TAIL_ID);
                assertThat(tail.number(JournalEntry.TAIL_FIELD)).isGreaterThan(newest);
              }
            });

    new RevisionCollector(watched, Duration.ZERO).collect(Duration.ZERO, false, Progress.NONE);

    assertThat(site.all(Table.JOURNAL)).isEmpty();
  }

  @Test
  void needsFewRoundTripsForManyDocuments() {
    site.write(
        member -> {
          commit(
              member,
              root ->
                  IntStream.range(0, 1500).forEach(i -> Trees.create(root, "/all/" + i + "/leaf")));
          commit(member, root -> root.child("all").remove());
        });
    AtomicInteger calls = new AtomicInteger();
    DocumentStore counted = Intercepted.store(site.documents, (m, a) -> calls.incrementAndGet());

    RevisionReport report =
        new RevisionCollector(counted, Duration.ZERO).collect(Duration.ZERO, false, Progress.NONE);

    assertThat(report.documents()).isEqualTo(3001);
    assertThat(calls).hasValueLessThan(60);
  }

  @Test
  void twoCollectorsAtOnceRemoveTheSameAsOne() {
    site.write(this::leaveGarbage);
    var expected = Trees.flatten(site.reader().getRoot());

    CompletableFuture<RevisionReport> other = CompletableFuture.supplyAsync(site::collect);
    site.collect();
    other.join();

    assertThat(site.all(Table.NODES)).map(Document::id).containsExactly("0:/", "1:/hot");
    assertThat(Trees.flatten(site.reader().getRoot())).isEqualTo(expected);
    assertThat(site.faults()).isEmpty();
  }

  @Test
  void refusesAnEmptyStore() {
    assertThatThrownBy(
            () ->
                new RevisionCollector(site.documents).collect(Duration.ZERO, false, Progress.NONE))
        .isInstanceOf(BundlorException.class)
        .hasMessageContaining("no repository");
  }

  void leaveGarbage(NodeStore store) {
    heat(store, "/gone/hot", 0, 400);
    heat(store, "/hot", 0, 400);
    commit(store, root -> root.child("gone").remove());
  }

  /** Adds some nodes to a builder, and then changes it until they are stored. */
  private NodeBuilder spill(NodeStore store, String name) {
    NodeBuilder root = store.getRoot().builder();
    IntStream.range(0, 20).forEach(i -> root.child(name).child("" + i).child("leaf"));
    for (long i = 0; i % 10_000 != 0 || site.document("/" + name) == null; i++) {
      assertThat(i).isLessThan(1_000_000);
      root.child(name).setProperty("n", i);
    }
    return root;
  }
}
