package org.bundlor.pipeline.export;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.bundlor.api.Progress;
import org.bundlor.api.export.Download;
import org.bundlor.api.export.Partition;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.pipeline.flatfile.Contents;
import org.bundlor.pipeline.flatfile.FramedFile;
import org.bundlor.pipeline.flatfile.Line;
import org.bundlor.pipeline.flatfile.Section;
import org.bundlor.pipeline.sort.SortBuffer;
import org.bundlor.pipeline.transform.Transformer;

/**
 * Turns one partition after another into sorted runs. A second thread downloads the next batch
 * while this one transforms the last. It belongs to one thread.
 */
final class PartitionWorker implements AutoCloseable {
  /** What the workers of a job share. */
  record Context(
      Basis basis,
      Download download,
      WorkDirectory work,
      long sortBytes,
      Throttle throttle,
      Progress progress,
      Statistics statistics) {}

  private final Context context;
  private final Contents contents;
  private final Statistics statistics;
  private final Threads downloader = new Threads("download", 1);
  private final Transformer transformer;
  private final SortBuffer main;
  private final SortBuffer side;

  private int number;
  private boolean savesPosition;
  private PartitionState state = PartitionState.NOT_BEGUN;

  PartitionWorker(Context context) {
    this.context = context;
    this.statistics = context.statistics();
    contents = context.basis().contents();
    transformer = context.basis().transformer(this::lookUp);
    main = new SortBuffer(Section.MAIN.comparator(contents.order()));
    side = new SortBuffer(Section.SIDE.comparator(contents.order()));
  }

  /** Finishes a partition, from its saved position if it has one, and records that. */
  PartitionState run(int number, Partition partition) throws IOException {
    this.number = number;
    savesPosition = partition instanceof Partition.ByModified;
    state = savesPosition ? context.work().state(number) : PartitionState.NOT_BEGUN;
    Partition rest =
        savesPosition
            ? new Partition.ByModified(
                state.modified(), partition.estimatedDocuments(), partition.estimatedBytes())
            : partition;
    Download.Scan scan = context.download().scan(rest, contents.scope());
    try (ReadAhead batches = new ReadAhead(scan, downloader, context.throttle(), statistics)) {
      for (Download.Batch batch = batches.next(); batch != null; batch = batches.next()) {
        transformer.transform(batch.documents(), this::add);
        state = state.at(batch.modified());
        context.progress().advance(batch.documents().size());
      }
    }
    spill();
    state = state.asFinished();
    context.work().saveState(number, state);
    return state;
  }

  private void add(Section section, Line line) throws IOException {
    (section == Section.MAIN ? main : side).add(line);
    if (main.size() + side.size() >= context.sortBytes()) {
      spill();
      if (savesPosition) {
        // The position is that of the last whole batch, all of whose lines are now in runs.
        context.work().saveState(number, state);
      }
    }
  }

  private void spill() throws IOException {
    long start = System.nanoTime();
    spill(Section.MAIN, main);
    spill(Section.SIDE, side);
    statistics.sortNanos.add(System.nanoTime() - start);
  }

  private void spill(Section section, SortBuffer buffer) throws IOException {
    if (buffer.size() > 0) {
      FramedFile run =
          context.work().run(number, section, state.runs(section), contents.compression());
      buffer.spill(run);
      state = state.withRun(section, Files.size(run.data()));
      statistics.runs.increment();
    }
  }

  private Optional<List<Document>> lookUp(Collection<String> ids, long bytes) {
    long start = System.nanoTime();
    Optional<List<Document>> found = context.download().findWithin(Table.NODES, ids, bytes);
    statistics.lookups.increment();
    statistics.lookedUpDocuments.add(found.map(List::size).orElse(0));
    statistics.lookupNanos.add(System.nanoTime() - start);
    return found;
  }

  @Override
  public void close() {
    downloader.close();
  }
}
