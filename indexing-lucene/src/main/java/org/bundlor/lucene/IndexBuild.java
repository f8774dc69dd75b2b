package org.bundlor.lucene;

import static org.apache.jackrabbit.oak.plugins.index.importer.IndexDefinitionUpdater.INDEX_DEFINITIONS_JSON;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.jackrabbit.oak.commons.pio.Closer;
import org.apache.jackrabbit.oak.plugins.index.importer.IndexerInfo;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.Progress;
import org.bundlor.api.flatfile.FlatFile;
import org.bundlor.api.flatfile.FlatFileCursor;
import org.bundlor.api.index.BuildReport;
import org.bundlor.api.index.DefinitionsFile;
import org.bundlor.api.index.IndexDefinition;
import org.bundlor.api.index.IndexDefinitions;
import org.bundlor.api.prefetch.BlobPrefetcher;
import org.bundlor.api.prefetch.Prefetch;
import org.bundlor.api.prefetch.PrefetchReport;
import org.jspecify.annotations.Nullable;

/**
 * Builds several indexes in one pass over a flat file. A node is indexed before its descendants, so
 * every binary that it reads lies ahead of the position that the prefetch is told.
 */
record IndexBuild(FlatFile file, NodeState checkpointRoot, BlobStore blobs, Progress progress) {
  private static final double LARGEST_BUFFER_MIB = 64;

  BuildReport run(
      IndexDefinitions definitions,
      Path directory,
      @Nullable BlobPrefetcher prefetcher,
      Path workDirectory)
      throws IOException {
    progress.phase("Indexing", "nodes", file.nodeCount());
    double heapMiB = Runtime.getRuntime().maxMemory() / (1024.0 * 1024);
    double bufferMiB = Math.min(LARGEST_BUFFER_MIB, heapMiB / 6 / definitions.all().size());
    List<LocalIndex> indexes = new ArrayList<>();
    PrefetchReport prefetched;
    try (Extraction extraction = new Extraction(Extraction.TIME_LIMIT, workDirectory, progress)) {
      try (Closer writers = Closer.create()) {
        for (IndexDefinition definition : definitions.all()) {
          indexes.add(
              writers.register(
                  new LocalIndex(definition, checkpointRoot, directory, bufferMiB, extraction)));
        }
        try (Prefetch prefetch =
            prefetcher == null
                ? null
                : prefetcher.start(file, List.copyOf(indexes), workDirectory.resolve("blobs"))) {
          scan(indexes, prefetch);
          prefetched = prefetch == null ? null : prefetch.report();
        }
      }
      DefinitionsFile.write(
          indexes.stream().map(LocalIndex::definition).toList(),
          directory.resolve(INDEX_DEFINITIONS_JSON));
      // Last, because no import accepts the folder without it.
      new IndexerInfo(directory.toFile(), file.checkpoint()).save();

      Map<String, Long> documents = new LinkedHashMap<>();
      indexes.forEach(index -> documents.put(index.indexPath(), index.documents()));
      return new BuildReport(file.nodeCount(), documents, extraction.report(), prefetched);
    }
  }

  private void scan(List<LocalIndex> indexes, @Nullable Prefetch prefetch) throws IOException {
    try (FlatFileCursor cursor = file.cursor();
        FlatFileTree tree =
            new FlatFileTree(
                file.cursor(),
                file.scope(),
                checkpointRoot,
                id -> new PrefetchedBlob(blobs, id, prefetch))) {
      while (cursor.next()) {
        if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedIOException("interrupted");
        }
        if (prefetch != null) {
          prefetch.advanceTo(cursor.position());
        }
        String path = cursor.path();
        NodeState node = null;
        for (LocalIndex index : indexes) {
          if (index.includes(path)) {
            node = node == null ? tree.nodeAt(cursor) : node;
            index.add(path, node);
          }
        }
        progress.advance(1);
      }
    }
  }
}
