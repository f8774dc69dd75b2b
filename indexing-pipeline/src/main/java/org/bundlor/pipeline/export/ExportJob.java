package org.bundlor.pipeline.export;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.bundlor.api.Progress;
import org.bundlor.api.export.Download;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.export.Partition;
import org.bundlor.pipeline.flatfile.Contents;
import org.bundlor.pipeline.flatfile.FramedFile;
import org.bundlor.pipeline.flatfile.Manifest;
import org.bundlor.pipeline.flatfile.Publisher;
import org.bundlor.pipeline.flatfile.Section;
import org.bundlor.pipeline.flatfile.StoredFlatFile;
import org.bundlor.pipeline.flatfile.Tally;
import org.bundlor.pipeline.job.JobCheckpoint;
import org.bundlor.pipeline.sort.Merger;
import org.bundlor.pipeline.sort.Run;
import org.jspecify.annotations.Nullable;

/** The stages of one export: plan, run the partitions, merge, publish. */
final class ExportJob {
  private final ExportRequest request;
  private final ExportSettings settings;
  private final JobCheckpoint checkpoint;
  private final Download download;
  private final WorkDirectory work;
  private final Progress progress;
  private final Statistics statistics;

  ExportJob(
      ExportRequest request,
      ExportSettings settings,
      JobCheckpoint checkpoint,
      Download download,
      WorkDirectory work,
      Progress progress,
      Statistics statistics) {
    this.request = request;
    this.settings = settings;
    this.checkpoint = checkpoint;
    this.download = download;
    this.work = work;
    this.progress = progress;
    this.statistics = statistics;
  }

  Manifest run(@Nullable StoredFlatFile older) throws IOException {
    Basis basis = Basis.read(request, checkpoint.checkpoint(), download);
    Contents contents = basis.contents();
    Increment increment =
        older == null ? null : Increment.between(older, contents, download, progress);
    List<Partition> plan = plan(increment);
    DiskGuard disk =
        DiskGuard.of(work.path(), plan.stream().mapToLong(Partition::estimatedBytes).sum());
    statistics.phases.endPhase("plan");

    runPartitions(plan, basis, disk);
    statistics.phases.endPhase("partitions");

    List<Run> main = runs(plan, Section.MAIN, increment);
    List<Run> side = runs(plan, Section.SIDE, increment);
    disk.require(main.stream().mapToLong(Run::bytes).sum());
    progress.phase("Merging", "nodes", main.stream().mapToLong(Run::nodes).sum());
    Manifest manifest =
        new Manifest(
            contents, merge(main, Section.MAIN, contents), merge(side, Section.SIDE, contents));
    statistics.phases.endPhase("merge");

    checkpoint.verify();
    Publisher.publish(manifest, work.path(), request.directory());
    statistics.phases.endPhase("publish");
    return manifest;
  }

  private List<Partition> plan(@Nullable Increment increment) throws IOException {
    List<Partition> plan = work.plan(increment != null);
    if (plan == null) {
      plan =
          increment != null
              ? increment.partitions()
              : download.plan(request.scope(), request.plan(), settings.partitionBytes());
      work.savePlan(plan, increment != null);
    }
    statistics.partitions.add(plan.size());
    return plan;
  }

  private void runPartitions(List<Partition> plan, Basis basis, DiskGuard disk) throws IOException {
    Queue<Integer> open = new ConcurrentLinkedQueue<>();
    for (int number = 0; number < plan.size(); number++) {
      PartitionState state = work.state(number);
      if (state.finished()) {
        statistics.resumedPartitions.increment();
        disk.finished(plan.get(number).estimatedBytes(), state.runBytes());
      } else {
        open.add(number);
      }
    }
    disk.checkBeforeDownload(progress);
    progress.phase(
        "Downloading",
        "documents",
        open.stream().mapToLong(number -> plan.get(number).estimatedDocuments()).sum());
    PartitionWorker.Context context =
        new PartitionWorker.Context(
            basis,
            download,
            work,
            settings.sortBytes(),
            new Throttle(settings.bytesPerSecond()),
            progress,
            statistics);
    runWatched(
        Math.min(settings.threads(), open.size()),
        () -> {
          long start = System.nanoTime();
          try (PartitionWorker worker = new PartitionWorker(context)) {
            for (Integer number = open.poll(); number != null; number = open.poll()) {
              Partition partition = plan.get(number);
              disk.finished(partition.estimatedBytes(), worker.run(number, partition).runBytes());
            }
          }
          statistics.workerNanos.add(System.nanoTime() - start);
          return true;
        });
  }

  /** Runs a task on several threads until all end or one fails, and watches the checkpoint. */
  private void runWatched(int count, Callable<Boolean> task) throws IOException {
    try (Threads threads = new Threads("worker", Math.max(count, 1))) {
      CompletionService<Boolean> tasks = new ExecutorCompletionService<>(threads);
      for (int i = 0; i < count; i++) {
        Future<Boolean> unused = tasks.submit(task);
      }
      for (int running = count; running > 0; ) {
        Future<Boolean> ended =
            tasks.poll(settings.checkpointInterval().toMillis(), TimeUnit.MILLISECONDS);
        if (ended != null) {
          Threads.result(ended);
          running--;
        } else {
          checkpoint.watch();
        }
      }
    } catch (InterruptedException e) {
      throw Threads.interrupted();
    }
  }

  private List<Run> runs(List<Partition> plan, Section section, @Nullable Increment increment)
      throws IOException {
    List<Run> runs = new ArrayList<>();
    for (int partition = 0; partition < plan.size(); partition++) {
      int count = work.state(partition).runs(section);
      for (int number = 0; number < count; number++) {
        runs.add(Run.of(work.run(partition, section, number, request.compression())));
      }
    }
    if (increment != null) {
      runs.addAll(increment.unchanged(section));
    }
    return runs;
  }

  private Tally merge(List<Run> runs, Section section, Contents contents) throws IOException {
    FramedFile draft = Publisher.draft(work.path(), section, contents.compression());
    try (Threads compressors = new Threads("compress", settings.threads())) {
      Merger merger =
          new Merger(section.comparator(contents.order()), settings.mergeBytes(), compressors);
      return Tally.of(draft, merger.merge(runs, draft, progress::advance));
    }
  }
}
