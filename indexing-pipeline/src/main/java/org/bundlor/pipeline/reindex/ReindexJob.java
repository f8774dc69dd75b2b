package org.bundlor.pipeline.reindex;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.jackrabbit.oak.spi.state.EqualsDiff;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStateUtils;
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
import org.bundlor.api.index.InstallReport;
import org.bundlor.api.index.NodeFailure;
import org.bundlor.api.index.ReindexReport;
import org.bundlor.api.index.ReindexRequest;
import org.bundlor.api.index.Reindexer;
import org.bundlor.api.prefetch.BlobPrefetcher;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.api.store.Checkpoints;
import org.bundlor.pipeline.flatfile.DamagedFileException;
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
   * @param workRoot each run keeps its export, binaries and indexes in a folder of its own there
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
    indexer.check(definitions, request.ignoreMissingParsers());
    Path from = request.from();
    FlatFile earlier =
        from == null
            ? null
            : new EarlierExport(exporter, checkpoints)
                .open(from, request.checkpoint(), definitions);
    String supplied = earlier == null ? request.checkpoint() : earlier.checkpoint();
    Path out = request.out();

    try (ResultFolder result = out == null ? null : ResultFolder.claim(out);
        JobWork work =
            JobWork.open(
                workRoot,
                checkpoints,
                name(definitions, out),
                supplied,
                this::isUnchanged,
                progress)) {
      Path scratch = work.newScratch();
      Path indexes = result == null ? Folders.create(scratch.resolve("indexes")) : result.staging();
      FlatFile file = earlier == null ? export(definitions, work, progress) : earlier;
      BuildReport build;
      try {
        build =
            indexer.build(
                definitions, file, indexes, prefetcher.get().orElse(null), scratch, progress);
      } catch (BundlorException e) {
        if (ExceptionUtils.indexOfType(e, DamagedFileException.class) >= 0) {
          Folders.remove(work.export());
        } else if (e instanceof NodeFailure failure) {
          work.failedAt(failure.path());
        }
        throw e;
      }
      work.checkpoint().verify();
      if (result == null) {
        InstallReport install = indexer.install(indexes, seen, progress);
        work.finish();
        return new ReindexReport(file.checkpoint(), build, install);
      }
      result.publish();
      work.finishKeepingCheckpoint();
      result.keep();
      return new ReindexReport(file.checkpoint(), build, null);
    }
  }

  private boolean isUnchanged(Checkpoint checkpoint, String path) {
    NodeState then = store.retrieve(checkpoint.name());
    return then != null
        && EqualsDiff.equals(
            NodeStateUtils.getNode(then, path), NodeStateUtils.getNode(store.getRoot(), path));
  }

  /** The definitions' content is not part of it, so correcting one costs no second download. */
  private static String name(IndexDefinitions definitions, @Nullable Path out) {
    List<String> paths = definitions.all().stream().map(IndexDefinition::path).sorted().toList();
    String target = out == null ? "" : out.toAbsolutePath().normalize().toString();
    return UUID.nameUUIDFromBytes((paths + target).getBytes(UTF_8)).toString();
  }

  /** The exporter itself continues one that is unfinished. */
  private FlatFile export(IndexDefinitions definitions, JobWork work, Progress progress) {
    String checkpoint = work.checkpoint().checkpoint().name();
    FlatFile finished = finishedExport(work.export());
    if (finished != null && hasPathsOf(finished, definitions)) {
      progress.note("Continuing with the download of checkpoint " + checkpoint);
      return finished;
    }
    ExportRequest request =
        ExportRequest.to(work.export())
            .withCheckpoint(checkpoint)
            .withScope(definitions.scope())
            .withPreferredNames(definitions.preferredNames());
    return exporter.export(request, progress).file();
  }

  private @Nullable FlatFile finishedExport(Path directory) {
    try {
      return exporter.open(directory);
    } catch (BundlorException none) {
      // Remains of a finished one would be taken for somebody else's files.
      Folders.removeFilesOf(directory);
      return null;
    }
  }

  /** Preferred names only save seeks, which is not worth a second download. */
  private static boolean hasPathsOf(FlatFile file, IndexDefinitions definitions) {
    return definitions.scope().filters().stream().allMatch(file.scope()::covers);
  }
}
