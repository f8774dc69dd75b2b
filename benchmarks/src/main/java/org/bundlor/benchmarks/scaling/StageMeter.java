package org.bundlor.benchmarks.scaling;

import com.mongodb.client.MongoClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.bson.Document;

/**
 * Watches the next process that this JVM starts, which must be a reindex that logs its phases, and
 * books what it and MongoDB use to its stages.
 */
final class StageMeter implements Callable<StageMeter.Measurement> {
  private static final Pattern PHASE = Pattern.compile("DEBUG Phase: (.+)\n");
  private static final long POLL_MILLIS = 25;
  private static final int POLLS_PER_THREAD_CENSUS = 4;
  private static final int POLLS_PER_FOLDER_CENSUS = 20;

  /**
   * The figures of one job.
   *
   * @param folderBytes the most that its work folder held
   */
  record Measurement(long nodes, long documents, long folderBytes, Map<Stage, Usage> stages) {}

  private final MongoClient mongo;
  private final Path log;
  private final Path folder;
  private final Map<Stage, Usage> stages = new EnumMap<>(Stage.class);
  private Stage stage = Stage.START;
  private Usage booked = Usage.NONE;
  private Document summary = new Document();
  private long folderBytes;

  StageMeter(MongoClient mongo, Path log, Path folder) {
    this.mongo = mongo;
    this.log = log;
    this.folder = folder;
  }

  @Override
  public Measurement call() throws IOException, InterruptedException {
    ProcessHandle job = awaitChild();
    ProcessCounters counters = new ProcessCounters(job);
    booked = usage(counters);
    for (int poll = 0; job.isAlive(); poll++) {
      counters.refresh();
      Stage logged = loggedStage();
      if (logged != stage) {
        enter(logged, counters);
      }
      if (stage == Stage.DOWNLOAD && poll % POLLS_PER_THREAD_CENSUS == 0) {
        counters.refreshDownloaders();
      }
      if (poll % POLLS_PER_FOLDER_CENSUS == 0) {
        measureFolder();
      }
      Thread.sleep(POLL_MILLIS);
    }
    book(counters);
    if (summary.isEmpty() || !stages.containsKey(Stage.DOWNLOAD)) {
      throw new IOException("The job's stages were not seen. Try more assets. It logged to " + log);
    }
    splitDownload(counters.downloadersCpuSeconds());
    return new Measurement(
        (long) number(summary, "nodes"), (long) number(summary, "documents"), folderBytes, stages);
  }

  private static ProcessHandle awaitChild() throws InterruptedException {
    while (true) {
      Optional<ProcessHandle> child = ProcessHandle.current().children().findAny();
      if (child.isPresent()) {
        return child.get();
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  private Stage loggedStage() throws IOException {
    return PHASE
        .matcher(Files.readString(log))
        .results()
        .map(phase -> Stage.of(phase.group(1)))
        .reduce(Stage.START, (earlier, later) -> later);
  }

  private void enter(Stage next, ProcessCounters counters) throws IOException {
    book(counters);
    stage = next;
    measureFolder();
    if (next == Stage.INDEX) {
      try (Stream<Path> jobs = Files.list(folder)) {
        Path file = jobs.findAny().orElseThrow().resolve("export/summary.json");
        summary = Document.parse(Files.readString(file));
      }
    }
  }

  private void book(ProcessCounters counters) {
    Usage now = usage(counters);
    stages.put(stage, now.minus(booked));
    booked = now;
  }

  /** What the downloading threads did not use goes by the workers' own account of their time. */
  private void splitDownload(double downloadersCpuSeconds) {
    double transforming = number(summary, "workerSeconds", "transform");
    double sorting = number(summary, "workerSeconds", "sortAndCompress");
    Usage all = stages.getOrDefault(Stage.DOWNLOAD, Usage.NONE);
    double cpuPerSecond = (all.cpuSeconds() - downloadersCpuSeconds) / (transforming + sorting);
    Usage transform = new Usage(0, cpuPerSecond * transforming, 0, 0, 0, 0);
    Usage sort = new Usage(0, cpuPerSecond * sorting, all.writtenBytes(), 0, 0, 0);
    stages.put(Stage.DOWNLOAD, all.minus(transform).minus(sort));
    stages.put(Stage.TRANSFORM, transform);
    stages.put(Stage.SORT, sort);
  }

  private void measureFolder() {
    try {
      folderBytes = Math.max(folderBytes, FileUtils.sizeOfDirectory(folder.toFile()));
    } catch (UncheckedIOException fileWentAway) {
      // The folder is shrinking.
    }
  }

  private Usage usage(ProcessCounters job) {
    Document server = mongo.getDatabase("admin").runCommand(new Document("serverStatus", 1));
    double micros =
        number(server, "extra_info", "user_time_us")
            + number(server, "extra_info", "system_time_us");
    return new Usage(
        System.nanoTime() / 1e9,
        job.cpuSeconds(),
        (double) job.writtenBytes(),
        micros / 1e6,
        number(server, "wiredTiger", "block-manager", "bytes read"),
        number(server, "network", "physicalBytesIn")
            + number(server, "network", "physicalBytesOut"));
  }

  private static double number(Document document, String... path) {
    return document.getEmbedded(List.of(path), Number.class).doubleValue();
  }
}
