package org.bundlor.pipeline.reindex;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.export.Exporter;
import org.bundlor.api.flatfile.FlatFile;
import org.bundlor.api.index.BuildReport;
import org.bundlor.api.index.IndexDefinition;
import org.bundlor.api.index.IndexDefinitions;
import org.bundlor.api.index.Indexer;
import org.bundlor.api.index.ReindexReport;
import org.bundlor.api.index.ReindexRequest;
import org.bundlor.api.index.Reindexer;
import org.bundlor.api.prefetch.BlobPrefetcher;
import org.bundlor.api.store.Checkpoints;
import org.jspecify.annotations.Nullable;

/** Runs the stages of a reindex. All that can be refused is refused before anything is written. */
public final class ReindexJob implements Reindexer {
  private final NodeStore store;
  private final Checkpoints checkpoints;
  private final Exporter exporter;
  private final Indexer indexer;
  private final Supplier<Optional<BlobPrefetcher>> prefetcher;
  private final Path workRoot;

  /**
   * Creates the job.
   *
   * @param prefetcher asked when indexing begins
   * @param workRoot each run keeps its export, binaries and indexes in a new folder there
   */
  public ReindexJob(
      NodeStore store,
      Checkpoints checkpoints,
      Exporter exporter,
      Indexer indexer,
      Supplier<Optional<BlobPrefetcher>> prefetcher,
      Path workRoot) {
    this.store = store;
    this.checkpoints = checkpoints;
    this.exporter = exporter;
    this.indexer = indexer;
    this.prefetcher = prefetcher;
    this.workRoot = workRoot;
  }

  @Override
  public ReindexReport reindex(ReindexRequest request, Progress progress) {
    NodeState seen = store.getRoot();
    IndexDefinitions definitions =
        IndexDefinitions.select(seen, request.indexPaths(), request.definitions());
    if (definitions.all().isEmpty()) {
      throw new BundlorException(
          "The repository has no Lucene index to rebuild. Give a definitions file to add one.");
    }
    indexer.check(definitions);
    FlatFile earlier = earlierExport(request, definitions);
    String supplied = earlier == null ? request.checkpoint() : earlier.checkpoint();
    Path out = request.out();

    try (Folder work = Folder.temporaryIn(workRoot);
        ResultFolder indexes =
            ResultFolder.claim(out == null ? work.path().resolve("indexes") : out);
        RunCheckpoint checkpoint = RunCheckpoint.open(checkpoints, supplied)) {
      FlatFile file =
          earlier == null ? export(definitions, checkpoint.name(), work.path(), progress) : earlier;
      BuildReport build =
          indexer.build(
              definitions,
              file,
              indexes.staging(),
              prefetcher.get().orElse(null),
              work.path(),
              progress);
      checkpoint.verify();
      if (out == null) {
        return new ReindexReport(
            checkpoint.name(), build, indexer.install(indexes.staging(), seen, progress));
      }
      indexes.publish();
      checkpoint.keep();
      indexes.keep();
      return new ReindexReport(checkpoint.name(), build, null);
    }
  }

  private FlatFile export(
      IndexDefinitions definitions, String checkpoint, Path work, Progress progress) {
    ExportRequest request =
        ExportRequest.to(work.resolve("export"))
            .withCheckpoint(checkpoint)
            .withScope(definitions.scope())
            .withPreferredNames(definitions.preferredNames());
    return exporter.export(request, progress).file();
  }

  /** Its preferred names do not matter, since the indexer seeks for a child wherever it lies. */
  private @Nullable FlatFile earlierExport(ReindexRequest request, IndexDefinitions definitions) {
    Path from = request.from();
    if (from == null) {
      return null;
    }
    FlatFile file = exporter.open(from);
    if (request.checkpoint() != null && !request.checkpoint().equals(file.checkpoint())) {
      throw new BundlorException(
          "The export in %s is of the checkpoint %s, not of %s. Leave the checkpoint out."
              .formatted(from, file.checkpoint(), request.checkpoint()));
    }
    if (checkpoints.find(file.checkpoint()).isEmpty()) {
      throw new BundlorException(
          ("The export in %s is of the checkpoint %s, which this repository does not have: it was"
                  + " released, or the export is of another repository. Export again, and keep the"
                  + " checkpoint.")
              .formatted(from, file.checkpoint()));
    }
    for (IndexDefinition definition : definitions.all()) {
      if (!file.scope().covers(definition.filter())) {
        throw new BundlorException(
            "The export in %s leaves out paths that the index %s covers. Export again for that index."
                .formatted(from, definition.path()));
      }
    }
    return file;
  }
}
