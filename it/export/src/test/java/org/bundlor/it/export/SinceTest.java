package org.bundlor.it.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bundlor.it.export.Exports.request;
import static org.bundlor.testing.OakStores.commit;

import com.mongodb.client.model.Filters;
import com.mongodb.client.model.FindOneAndUpdateOptions;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.commit.EmptyHook;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.export.ExportResult;
import org.bundlor.api.flatfile.Compression;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.format.ChangeTree;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An export made from an older one has the bytes of a fresh one. */
@Tag("mongo")
class SinceTest {
  private static final Assets CONTENT = new Assets(1);

  final TestMongo mongo = TestMongo.fresh();
  final DocumentNodeStore oak = OakStores.open(mongo.uri(), builder -> builder.setUpdateLimit(500));
  @AutoClose final Exports exports = new Exports(mongo.uri());
  @TempDir Path old;
  @TempDir Path out;
  @TempDir Path fresh;

  @BeforeEach
  void write() {
    OakStores.setRules(oak, Assets.RULES);
    CONTENT.populate(oak, 0, 100, 5);
  }

  @AfterEach
  void close() {
    oak.dispose();
    mongo.close();
  }

  @Test
  void afterEveryKindOfChange() throws IOException {
    commit(oak, root -> Trees.create(root, "/content/a|b/gone"));
    commit(oak, root -> Trees.create(root, "/content/a|b/stays"));
    exports.run(request(old, checkpoint()).withCompression(Compression.GZIP));

    commit(oak, root -> Trees.create(root, Assets.path(1)).remove());
    commit(oak, root -> Trees.create(root, Assets.path(1) + "/again").setProperty("p", 1));
    commit(oak, root -> Trees.create(root, "/content/brief/child"));
    commit(oak, root -> Trees.create(root, "/content/brief").remove());
    commit(oak, root -> Trees.create(root, Assets.path(2)).remove());
    commit(oak, root -> Trees.create(root, Assets.path(3) + "/jcr:content/renditions").remove());
    commit(oak, root -> Trees.create(root, Assets.path(4) + "/jcr:content/metadata").remove());
    commit(oak, root -> Trees.create(root, Assets.path(5) + "/jcr:content/renditions/_new.png"));
    commit(
        oak, root -> Trees.create(root, Assets.path(6) + "/jcr:content").removeProperty("status"));
    commit(oak, root -> Trees.create(root, "/content" + WornRepository.LONG + "/x"));
    commit(oak, root -> Trees.create(root, "/content/a|b/gone").remove());
    commit(oak, root -> Trees.create(root, "/content/new\nline"));
    oak.runBackgroundOperations();
    DocumentNodeStore newcomer = OakStores.open(mongo.uri(), builder -> builder.setClusterId(7));
    commit(
        newcomer, root -> Trees.create(root, Assets.path(7) + "/jcr:content").setProperty("by", 7));
    newcomer.dispose();
    oak.runBackgroundOperations();
    commit(oak, root -> root.setProperty("onRoot", 1));

    assertSameAsFresh(PathScope.ALL);
    assertThat(
            Files.mismatch(
                out.resolve("side-nodes.json.lz4"), fresh.resolve("side-nodes.json.lz4")))
        .isEqualTo(-1);
  }

  @Test
  void withABranchWrittenBeforeTheOlderCheckpointAndMergedAfterIt()
      throws IOException, CommitFailedException {
    NodeBuilder branch = oak.getRoot().builder();
    for (int i = 0; i < 600; i++) {
      Trees.create(branch, "/content/branch/n" + i).setProperty("i", i);
    }
    assertThat(mongo.collection("nodes").countDocuments(Filters.regex("_id", "/branch/")))
        .isPositive();
    exports.run(request(old, checkpoint()));
    oak.merge(branch, EmptyHook.INSTANCE, CommitInfo.EMPTY);
    assertSameAsFresh(PathScope.ALL);
    assertThat(Exports.paths(out)).contains("/content/branch/n0");
  }

  @Test
  void whenTheJournalNamesOnlyDocumentsAsAfterOaksRecovery() throws IOException {
    exports.run(request(old, checkpoint()));
    commit(oak, root -> Trees.create(root, Assets.path(1) + "/jcr:content/renditions").remove());
    commit(
        oak,
        root -> Trees.create(root, Assets.path(1) + "/jcr:content").setProperty("status", "x"));
    oak.runBackgroundOperations();
    ChangeTree documents = new ChangeTree();
    documents.addPath(Assets.path(1));
    mongo
        .collection("journal")
        .findOneAndUpdate(
            Filters.regex("_c", "renditions"),
            Updates.combine(Updates.set("_c", documents.toJson()), Updates.unset("_cs")),
            new FindOneAndUpdateOptions().sort(Sorts.descending("_id")));

    assertSameAsFresh(PathScope.ALL);
  }

  @Test
  void insideAnIncludeAndInPlace() throws IOException {
    PathScope scope = PathScope.of(List.of(Assets.path(1) + "/jcr:content/metadata"), List.of());
    exports.run(request(out, checkpoint()).withScope(scope));
    old = out;
    commit(
        oak,
        root -> Trees.create(root, Assets.path(1) + "/jcr:content/metadata").setProperty("p", 1));
    commit(oak, root -> Trees.create(root, Assets.path(1) + "/jcr:content/renditions/outside"));
    assertSameAsFresh(scope);
  }

  @Test
  void onePercentChangedDownloadsAtMostTwo() throws IOException {
    CONTENT.populate(oak, 100, 1000, 5);
    long all = exports.run(request(old, checkpoint())).documents();
    for (int changed = 0; changed < all / 100; changed++) {
      String path = Assets.path(changed * 25) + "/jcr:content/metadata";
      commit(oak, root -> Trees.create(root, path).setProperty("title", "new"));
    }
    assertThat(assertSameAsFresh(PathScope.ALL).documents()).isBetween(all / 100, all / 50);
  }

  @Test
  void isRefusedWhenTheResultCouldDiffer() {
    String first = checkpoint();
    commit(oak, root -> Trees.create(root, "/content/second"));
    exports.run(request(old, checkpoint()));
    commit(oak, root -> Trees.create(root, "/content/third"));
    ExportRequest since = request(out, checkpoint()).withSince(old);

    assertRefused(since.withSince(fresh), "holds no finished export");
    assertRefused(since.withCheckpoint(first), "holds changes that checkpoint");
    assertRefused(since.withPreferredNames(Set.of()), "prefers other names");
    assertRefused(since.withScope(PathScope.of(List.of("/a"), List.of())), "holds other paths");
    try (OakWrittenStore other = OakWrittenStore.in(TestMongo.fresh());
        Exports elsewhere = new Exports(other.mongo().uri())) {
      assertThatThrownBy(() -> elsewhere.run(since.withCheckpoint(null)))
          .hasMessageContaining("another repository");
    }
    mongo
        .collection("settings")
        .updateOne(
            Filters.eq("journalGC"),
            Updates.set("tailTimestamp", System.currentTimeMillis()),
            new UpdateOptions().upsert(true));
    assertRefused(since, "the journal reaches back only to");
  }

  private void assertRefused(ExportRequest request, String reason) {
    assertThatThrownBy(() -> exports.run(request)).hasMessageContaining(reason);
    assertThat(Exports.file(out)).doesNotExist();
  }

  /** The checkpoint is ahead of the journal until Oak's next background write. */
  private ExportResult assertSameAsFresh(PathScope scope) throws IOException {
    String checkpoint = oak.checkpoint(Exports.DAY);
    ExportResult result = exports.run(request(out, checkpoint).withScope(scope).withSince(old));
    exports.run(request(fresh, checkpoint).withScope(scope));
    Expected.of(
            oak.retrieve(checkpoint), path -> scope.keeps(path) && !path.matches("(?s).*[|\n].*"))
        .assertIn(out);
    assertThat(Files.mismatch(Exports.file(out), Exports.file(fresh))).isEqualTo(-1);
    return result;
  }

  private String checkpoint() {
    oak.runBackgroundOperations();
    return oak.checkpoint(Exports.DAY);
  }
}
