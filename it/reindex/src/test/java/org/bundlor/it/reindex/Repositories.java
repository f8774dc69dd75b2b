package org.bundlor.it.reindex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.api.jmx.IndexStatsMBean;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.apache.jackrabbit.oak.plugins.index.AsyncIndexUpdate;
import org.apache.jackrabbit.oak.plugins.index.CompositeIndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.counter.NodeCounterEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.lucene.LuceneIndexEditorProvider;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.lucene.FileIndex;
import org.bundlor.testing.AssetRepository;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Trees;

/** Content for any node store, and Oak's own indexing lane. */
final class Repositories {
  private static final AssetRepository INITIAL = new AssetRepository(new FileIndex());

  private Repositories() {}

  /** A new repository with the asset type and the file index. Its lane has not run. */
  static void initialize(NodeStore store) {
    INITIAL.createIn(store);
  }

  /** Adds or replaces a text file that is too long to be inlined. */
  static void writeFile(NodeStore store, String path, String words) {
    writeFile(store, path, "text/plain", (words + " ".repeat(5000)).getBytes(UTF_8));
  }

  static void writeFile(NodeStore store, String path, String mimeType, byte[] content) {
    OakStores.commit(store, root -> writeFile(root, path, mimeType, content));
  }

  static void writeFile(NodeBuilder root, String path, String mimeType, byte[] content) {
    NodeBuilder file =
        Trees.create(root, PathUtils.getParentPath(path)).child(PathUtils.getName(path));
    file.setProperty("jcr:primaryType", "nt:file", Type.NAME);
    try {
      file.child("jcr:content")
          .setProperty("jcr:primaryType", "oak:Resource", Type.NAME)
          .setProperty("jcr:mimeType", mimeType)
          .setProperty("jcr:data", root.createBlob(new ByteArrayInputStream(content)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The lane {@code async} with nothing but Oak's code. */
  static AsyncIndexUpdate oakLane(NodeStore store) {
    return new AsyncIndexUpdate(
        "async",
        store,
        CompositeIndexEditorProvider.compose(
            List.of(new LuceneIndexEditorProvider(), new NodeCounterEditorProvider())));
  }

  static void runOakLane(NodeStore store) {
    try (AsyncIndexUpdate lane = oakLane(store)) {
      lane.run();
      IndexStatsMBean statistics = lane.getIndexStats();
      assertThat(lane.isFailing()).as(statistics::getLatestError).isFalse();
    }
  }
}
