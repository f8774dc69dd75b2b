package org.bundlor.it.reindex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.bundlor.it.reindex.Answers.filesWith;
import static org.bundlor.it.reindex.Repositories.runOakLane;
import static org.bundlor.it.reindex.Repositories.writeFile;

import java.nio.file.Path;
import java.util.List;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.api.index.IndexDefinitions;
import org.bundlor.api.index.ReindexReport;
import org.bundlor.api.index.ReindexRequest;
import org.bundlor.lucene.FileIndex;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The whole job, on each back end. */
abstract class ReindexContract {
  private static final String ASSETS = "select [jcr:path] from [app:Asset] where ";
  private static final String METADATA = "jcr:content/metadata/";
  private static final List<String> QUERIES =
      List.of(
          ASSETS + "contains(*, 'asset17')",
          ASSETS + "contains(*, 'heron quartz')",
          ASSETS + "contains(*, 'afterwards')",
          ASSETS + "contains([jcr:content/comments/*], 'excluded')",
          ASSETS + "contains([" + METADATA + "title], 'amber')",
          ASSETS + "[jcr:content/status] = 'draft'",
          ASSETS + "[jcr:content/expiry] is null and isdescendantnode('/content/dam/f0002')",
          ASSETS + "[" + METADATA + "tags] = 'willow'",
          ASSETS + "upper([" + METADATA + "city]) like 'B%'",
          ASSETS + "[" + METADATA + "xmp/1/action] = 'saved'",
          ASSETS + "[" + METADATA + "width] > 4000 order by [" + METADATA + "captured] desc",
          "select [rep:facet(" + METADATA + "tags)] from [app:Asset] where contains(*, 'river')",
          "select [jcr:path] from [nt:base] where [number] < 150"
              + " and isdescendantnode('/content/dam/f0001') order by [number] desc",
          "select [jcr:path] from [nt:unstructured] where contains([camera], 'cedar')"
              + " and isdescendantnode('/content/dam/f0002')",
          "select [jcr:path] from [nt:file] where contains(*, 'asset123')",
          "select [jcr:path] from [nt:file] where localname() = 'web.jpg'"
              + " order by [jcr:content/jcr:lastModified]");

  @TempDir Path folder;
  Site site;
  NodeStore store;

  abstract Site open(Path folder);

  @BeforeEach
  void createRepository() {
    site = open(folder);
    site.threads = 3;
    store = site.store();
    Repositories.initialize(store);
  }

  @AfterEach
  void close() throws Exception {
    site.close();
  }

  @Test
  void answersAsAnIndexThatOakBuiltByTraversal() throws Exception {
    Assets assets = new Assets(1, 5000);
    assets.populate(store, 260);
    OakStores.commit(
        store,
        root -> {
          Trees.create(root, "/content/dam/f0002/oak:index");
          Trees.create(root, Assets.path(3) + "/jcr:content/comments")
              .setProperty("latest", "excluded but aggregated");
        });
    String checkpoint = site.checkpoint();
    assets.populate(store, 260, 270, 10);
    OakStores.commit(
        store,
        root -> {
          Trees.create(root, Assets.path(5)).remove();
          Trees.create(root, Assets.path(6) + "/jcr:content/metadata")
              .setProperty("title", "afterwards");
          Trees.create(root, Assets.path(207) + "/jcr:content").setProperty("expiry", 1L);
        });
    NodeState content = store.getRoot();
    Path file = Path.of(getClass().getResource("definitions.json").toURI());
    List<String> paths = List.of(FileIndex.PATH);

    ReindexReport report =
        site.reindex(
            ReindexRequest.of(FileIndex.PATH).withDefinitions(file).withCheckpoint(checkpoint));

    assertThat(report.install().documents())
        .containsEntry("/oak:index/assets", 169L)
        .containsEntry("/oak:index/numbers", 100L)
        .containsEntry("/content/dam/f0002/oak:index/local", 70L)
        .containsEntry(FileIndex.PATH, 3 * 269L);
    assertThat(report.build().prefetch().fetched()).isEqualTo(260);
    try (Answers ours = new Answers(store.getRoot());
        Answers oaks =
            Answers.byTraversal(content, IndexDefinitions.select(content, paths, file).all())) {
      for (String query : QUERIES) {
        ours.assertSameAs(oaks, query);
      }
    }
  }

  @ParameterizedTest(name = "the lane has run: {0}")
  @ValueSource(booleans = {true, false})
  void findsChangesSinceTheCheckpointAndLeavesTheIndexToTheLane(boolean hasRun) {
    if (hasRun) {
      runOakLane(store);
    }
    writeFile(store, "/docs/kept", "heron");
    writeFile(store, "/docs/changed", "heron");
    writeFile(store, "/docs/removed", "heron");
    String checkpoint = site.checkpoint();
    writeFile(store, "/docs/changed", "willow");
    writeFile(store, "/docs/added", "willow");
    OakStores.commit(store, root -> Trees.create(root, "/docs/removed").remove());

    ReindexReport report = site.reindex(ReindexRequest.of().withCheckpoint(checkpoint));

    assertThat(report.install().documents()).containsEntry(FileIndex.PATH, 3L);
    assertThat(filesWith(store, "heron")).containsExactly("/docs/kept");
    assertThat(filesWith(store, "willow")).containsOnly("/docs/changed", "/docs/added");
    assertThat(store.checkpoints()).containsExactlyInAnyOrder(checkpoint, site.laneCheckpoint());

    NodeState installed = site.node(FileIndex.PATH);
    writeFile(store, "/docs/later", "heron");
    runOakLane(store);
    assertThat(filesWith(store, "heron")).containsOnly("/docs/kept", "/docs/later");
    assertThat(site.node(FileIndex.PATH).getLong("reindexCount"))
        .isEqualTo(installed.getLong("reindexCount"));
    assertThat(site.node("/oak:index/counter").getLong("reindexCount")).isEqualTo(1);
  }

  @Test
  void releasesItsOwnCheckpointAndRemovesItsFiles() {
    writeFile(store, "/docs/a", "heron");
    site.reindex(ReindexRequest.of());
    site.reindex(ReindexRequest.of(FileIndex.PATH));

    assertThat(filesWith(store, "heron")).containsExactly("/docs/a");
    assertThat(store.checkpoints()).containsExactly(site.laneCheckpoint());
    assertThat(site.work()).isEmptyDirectory();
    assertThat(site.node(FileIndex.PATH).getProperty("reindex").getValue(Type.BOOLEAN)).isFalse();
  }

  @Test
  void indexesEmptyInlinedAndOddlyNamedFiles() {
    writeFile(store, "/docs/empty", "text/plain", new byte[0]);
    writeFile(store, "/docs/inlined.md", "text/x-web-markdown", "heron".getBytes(UTF_8));
    writeFile(store, "/docs/a|b", "heron");
    writeFile(store, "/docs/" + "long/".repeat(40) + "name", "heron");

    ReindexReport report = site.reindex(ReindexRequest.of());

    assertThat(filesWith(store, "heron")).hasSize(3);
    assertThat(filesWith(store, "empty")).containsExactly("/docs/empty");
    assertThat(report.build().omissions().count()).isZero();
    assertThat(report.build().prefetch().fetched()).isEqualTo(1);
  }
}
