package org.bundlor.it.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bundlor.it.export.Exports.request;
import static org.bundlor.testing.OakStores.commit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.jackrabbit.oak.spi.blob.MemoryBlobStore;
import org.bson.Document;
import org.bundlor.api.Progress;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.export.ExportResult;
import org.bundlor.api.export.Plan;
import org.bundlor.api.flatfile.FlatFileCursor;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.bundlor.impl.embedded.EmbeddedDocumentStore;
import org.bundlor.pipeline.export.ExportSettings;
import org.bundlor.pipeline.export.PipelinedExporter;
import org.bundlor.pipeline.source.StoreSource;
import org.bundlor.rules.LayeredRules;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Exports of what Bundlor's own node store wrote, from the embedded store. */
class EmbeddedTest {
  @TempDir Path data;
  @TempDir Path out;
  EmbeddedDocumentStore documents;
  BundlorNodeStore store;

  @BeforeEach
  void open() {
    documents = EmbeddedDocumentStore.open(data);
    store =
        BundlorNodeStore.open(
            documents, new MemoryBlobStore(), new LayeredRules(), StoreSettings.defaults());
    OakStores.setRules(store, Assets.RULES);
    new Assets(1).populate(store, 300);
  }

  @AfterEach
  void close() {
    store.close();
    documents.close();
  }

  @Test
  void runsInPartitionsAndGoesOnFromAnOlderExport() throws IOException {
    export(request(out, null));
    Expected.of(store.getRoot()).assertIn(out);
    Document summary = Document.parse(Files.readString(out.resolve("summary.json")));
    assertThat(summary.getInteger("partitions")).isGreaterThan(5);

    commit(store, root -> Trees.create(root, Assets.path(1)).remove());
    commit(store, root -> Trees.create(root, Assets.path(2) + "/jcr:content/renditions").remove());
    commit(store, root -> Trees.create(root, Assets.path(3) + "/jcr:content").setProperty("p", 1));
    assertThat(export(request(out, null).withSince(out)).documents()).isLessThan(20);
    Expected.of(store.getRoot()).assertIn(out);
  }

  @Test
  void pathsThatOakCannotCarryGoToTheSideFile() {
    String bundled = Assets.path(1) + "/jcr:content/renditions/a|b";
    List<String> awkward = List.of("/a\nb", "/a\rb", "/a|b", "/a|b/child", bundled);
    commit(store, root -> awkward.forEach(path -> Trees.create(root, path).setProperty("p", path)));

    ExportResult result = export(request(out, null));
    assertThat(result.sideNodes()).isEqualTo(awkward.size());
    Expected.of(store.getRoot(), path -> !awkward.contains(path)).assertIn(out);
    List<String> all = new ArrayList<>();
    try (FlatFileCursor cursor = result.file().cursor()) {
      while (cursor.next()) {
        all.add(cursor.path());
      }
    }
    assertThat(all).containsSubsequence(awkward).isSortedAccordingTo(result.file().order());
  }

  @Test
  void aNodeLargerThanTheSortBufferIsWrittenWhole() {
    String half = "x".repeat(5 << 20);
    commit(
        store,
        root -> Trees.create(root, "/content/huge").setProperty("p", half).setProperty("q", half));
    export(request(out, null));
    Expected.of(store.getRoot()).assertIn(out);
  }

  @Test
  void thePlanByModifiedIsRefused() {
    assertThatThrownBy(() -> export(request(out, null).withPlan(Plan.MODIFIED)))
        .hasMessageContaining("needs the MongoDB downloader");
    assertThat(store.checkpoints()).isEmpty();
  }

  private ExportResult export(ExportRequest request) {
    ExportSettings settings = ExportSettings.withThreads(2).withSortBytes(256 << 10);
    return new PipelinedExporter(new StoreSource(documents), store.storedCheckpoints(), settings)
        .export(request, Progress.NONE);
  }
}
