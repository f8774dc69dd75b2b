package org.bundlor.it.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.bundlor.testing.OakStores.commit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.bundlor.api.Progress;
import org.bundlor.api.store.Table;
import org.bundlor.format.BundlePattern;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.Revision;
import org.bundlor.format.SplitLink;
import org.bundlor.format.Write;
import org.bundlor.impl.check.CheckReport;
import org.bundlor.impl.check.Fault;
import org.bundlor.impl.check.Fault.Kind;
import org.bundlor.impl.check.StoreCheck;
import org.bundlor.it.gc.Intercepted;
import org.bundlor.it.gc.Site;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plants each kind of fault, and each harmless leftover, in a sound repository. */
class StoreCheckTest {
  private static final String ASSET = Assets.path(0);
  private static final String CONTENT = ASSET + "/jcr:content";
  private static final String LONG = "/long/" + "l".repeat(400) + "/leaf";

  @TempDir Path directory;
  @AutoClose Site site;
  private String blobId;

  /** A published commit that changed /a and /a/b/c, and is the last to have touched /a. */
  private String change;

  @BeforeEach
  void writeSoundRepository() {
    site = Site.embedded(directory);
    site.write(
        member -> {
          OakStores.setRules(member, Assets.RULES);
          new Assets(1).populate(member, 3);
          commit(member, root -> Trees.create(root, LONG));
          commit(member, root -> Trees.create(root, "/a/b/c"));
          Blob blob = Site.binary(member, 1);
          blobId = blob.getContentIdentity();
          commit(member, root -> Trees.create(root, CONTENT).setProperty("data", blob));
          commit(
              member,
              root -> {
                root.child("a").setProperty("p", 1L);
                Trees.create(root, "/a/b/c").setProperty("p", 1L);
              });
        });
    change = site.document("/a/b/c").revisions("p").get(0).toString();
  }

  @Test
  void aSoundRepositoryIsCountedAndNotWrittenTo() {
    CheckReport report =
        new StoreCheck(Intercepted.readOnly(site.documents), site.blobs).run(Progress.NONE);

    assertThat(report.faults()).isEmpty();
    assertThat(report.nodes()).isEqualTo(Trees.count(site.reader().getRoot()));
    assertThat(report.documents()).isEqualTo(site.all(Table.NODES).size());
    assertThat(report.binaries()).isOne();
  }

  @Test
  void readsInBatchesAndTellsOfEveryFault() {
    site.write(
        member ->
            commit(
                member,
                root ->
                    IntStream.range(0, 1500)
                        .forEach(i -> Trees.create(root, "/many/" + i + "/x"))));
    site.plant(Write.update(Ids.of("/many")).unset(Fields.CHILDREN));
    AtomicInteger calls = new AtomicInteger();
    List<Fault> told = new ArrayList<>();

    CheckReport report =
        new StoreCheck(Intercepted.store(site.documents, (m, a) -> calls.incrementAndGet()), null)
            .run(Progress.NONE, told::add);

    assertThat(told).hasSize(1500);
    assertThat(report.faultCount()).isEqualTo(1500);
    assertThat(report.faults()).hasSize(CheckReport.MAX_LISTED);
    assertThat(calls).hasValueLessThan(100);
  }

  @Test
  void aVisibleChangeThatWasNeverCommitted() {
    site.plant(Write.update(Ids.of("/a")).unsetEntry(Fields.REVISIONS, change).unset("p"));
    assertThat(site.faults())
        .extracting(Fault::kind, Fault::path)
        .contains(tuple(Kind.COMMIT_ROOT, "/a/b/c"));
  }

  @Test
  void aChangeWithoutACommitRoot() {
    site.plant(Write.update(Ids.of("/a/b/c")).unsetEntry(Fields.COMMIT_ROOT, change));
    assertOnly(Kind.COMMIT_ROOT, "/a/b/c");
  }

  @Test
  void aCommitRootThatIsNoAncestor() {
    site.plant(Write.update(Ids.of("/a/b/c")).setEntry(Fields.COMMIT_ROOT, change, "7"));
    assertOnly(Kind.COMMIT_ROOT, "/a/b/c");
  }

  @Test
  void aStaleLastRevision() {
    site.plant(Write.update(Ids.of("/a/b")).unset(Fields.LAST_REV));
    assertOnly(Kind.LAST_REV, "/a/b/c");
    assertThat(site.faults().get(0).message()).contains("of /a/b ");
  }

  @Test
  void aRemovalThatOakWouldMiss() {
    site.write(member -> commit(member, root -> Trees.create(root, "/a/b/c").remove()));
    site.plant(Write.update(Ids.of("/a")).unset(Fields.LAST_REV));
    assertOnly(Kind.LAST_REV, "/a/b/c");
    assertThat(site.faults().get(0).message()).contains("of /a ");
  }

  @Test
  void anOrphanUnderItsRealPath() {
    site.plant(Write.delete(Ids.of(PathUtils.getParentPath(LONG))));
    assertOnly(Kind.ORPHAN, LONG);
  }

  @Test
  void anOrphanBelowABundle() {
    site.plant(Write.update(Ids.of(ASSET)).unset("jcr:content/metadata/" + Fields.SELF_PATH));
    assertOnly(Kind.ORPHAN, CONTENT + "/metadata/xmp");
  }

  @Test
  void aBundledNodeWithoutItsParent() {
    site.plant(Write.update(Ids.of(ASSET)).unset("jcr:content/renditions/" + Fields.SELF_PATH));
    assertThat(site.faults())
        .extracting(Fault::kind, Fault::path)
        .contains(tuple(Kind.ORPHAN, CONTENT + "/renditions/original"));
  }

  @Test
  void aBundledNodeThatThePatternDoesNotMatch() {
    bake("jcr:content/renditions/**");
    assertOnly(Kind.BUNDLE, CONTENT + "/metadata");
  }

  @Test
  void aDocumentThatThePatternShadows() {
    bake("jcr:content/renditions/**", "jcr:content/metadata", "jcr:content/comments");
    assertOnly(Kind.BUNDLE, CONTENT + "/comments");
  }

  @Test
  void aBundleThatHidesItsChildren() {
    site.plant(Write.update(Ids.of(ASSET)).unset(Fields.HAS_BUNDLED_CHILD));
    assertOnly(Kind.BUNDLE, CONTENT);
  }

  @Test
  void aMissingSplitDocumentAtEitherLevel() {
    site.write(member -> Site.heat(member, "/hot", 0, 2200));
    assertThat(site.faults()).isEmpty();
    Document gathering =
        site.splits().stream().filter(split -> split.has(Fields.PREVIOUS)).findAny().orElseThrow();

    site.plant(Write.delete(SplitLink.of(gathering).get(0).id("/hot")));
    assertOnly(Kind.SPLIT_LINK, "/hot");
    site.plant(Write.delete(gathering.id()));
    assertOnly(Kind.SPLIT_LINK, "/hot");
    assertThat(site.faults().get(0).message()).contains(gathering.id());
  }

  @Test
  void aMissingBinaryOfABundledNode() throws Exception {
    site.blobs.countDeleteChunks(List.of(blobId), 0);
    assertOnly(Kind.BLOB, CONTENT);
  }

  @Test
  void aBinaryThatCollectionWouldNotSee() {
    site.plant(Write.update(Ids.of(ASSET)).unset(Fields.BINARY));
    assertOnly(Kind.BLOB, ASSET);
  }

  @Test
  void aMalformedValueWithoutShowingIt() {
    site.plant(Write.update(Ids.of("/a/b/c")).setEntry("p", change, "[secret"));
    assertOnly(Kind.FORMAT, "/a/b/c");
    assertThat(site.faults().get(0).toString()).doesNotContain("secret");
  }

  @Test
  void aMalformedAncestorDoesNotEndTheCheck() {
    site.plant(Write.update(Ids.of("/a/b")).set(Fields.DELETED, "no map"));
    assertOnly(Kind.FORMAT, "/a/b");
  }

  @Test
  void whatCrashesAndRollbacksLeaveIsHealthy() {
    long later = System.currentTimeMillis() + 1000;
    String inFlight = new Revision(later, 0, 1).toString();
    String unpublished = new Revision(later, 1, 1).toString();
    String deadBranch = Revision.parse(change).next().toString();
    site.plant(
        Write.insertNode(Ids.of("/new/child"), "/new/child")
            .setEntry(Fields.DELETED, inFlight, "false")
            .setEntry(Fields.COMMIT_ROOT, inFlight, "1"));
    site.plant(
        Write.update(Ids.of("/a/b/c"))
            .setEntry("p", unpublished, "2")
            .setEntry(Fields.REVISIONS, unpublished, "c"));
    site.plant(Write.insertNode(Ids.of("/no/shell"), "/no/shell").set(Fields.DELETED_ONCE, true));
    site.plant(Write.update(Ids.of("/a")).setEntry(Fields.COLLISIONS, inFlight, unpublished));
    site.plant(
        Write.insertNode(Ids.of("/dead/end"), "/dead/end")
            .setEntry(Fields.DELETED, deadBranch, "false")
            .setEntry(Fields.COMMIT_ROOT, deadBranch, "0")
            .setEntry(Fields.BRANCH_COMMITS, deadBranch, "true"));
    site.plant(Write.update(Ids.ROOT).setEntry("p", deadBranch, "1"));

    assertThat(site.faults()).isEmpty();
  }

  private void bake(String... patterns) {
    String key = site.document(ASSET).revisions(Fields.PATTERN).get(0).toString();
    String text = BundlePattern.of(List.of(patterns)).encode();
    site.plant(Write.update(Ids.of(ASSET)).setEntry(Fields.PATTERN, key, text));
  }

  private void assertOnly(Kind kind, String path) {
    assertThat(site.faults())
        .extracting(Fault::kind, Fault::path)
        .containsExactly(tuple(kind, path));
  }
}
