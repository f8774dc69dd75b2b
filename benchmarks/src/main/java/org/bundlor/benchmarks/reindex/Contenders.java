package org.bundlor.benchmarks.reindex;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.bundlor.benchmarks.Cost;
import org.bundlor.benchmarks.reindex.Fixtures.Fixture;
import org.bundlor.testing.TestBucket;

/** The programs that are timed, each as a whole process in a new folder. */
public final class Contenders {
  /** The fastest correct settings that are known for this machine. */
  private static final List<String> OAK_OPTIONS =
      List.of(
          "-Xms4g",
          "-Xmx4g",
          "-XX:+UseParallelGC",
          "-XX:+UseTransparentHugePages",
          "-XX:FreqInlineSize=100",
          "-XX:InlineSmallCode=1000",
          "-Doak.indexer.sortStrategyType=PIPELINED",
          "-Doak.indexer.pipelined.retryOnConnectionErrors=false",
          "-Doak.indexer.pipelined.workingMemoryMB=512",
          "-Doak.index.ramBufferSizeMB=128",
          "-Doak.extraction.inCallerThread=true");

  private static final String BUNDLOR_OPTIONS =
      "-Xmx1g -Dorg.slf4j.simpleLogger.log.org.bundlor.launcher.ProgressPrinter=debug";

  private final Path project;
  private final Path folder;
  private final Path textCache;

  public record Result(Cost cost, Contents contents) {}

  public Contenders(Path project, Path work) {
    this.project = project;
    this.folder = work.resolve("run");
    this.textCache = work.resolve("text-cache");
  }

  /** Where the running program works. */
  public Path folder() {
    return folder;
  }

  /** What it prints. Bundlor names each phase there as it begins. */
  public Path log() {
    return folder.resolveSibling("process.log");
  }

  void emptyTextCache() throws IOException {
    FileUtils.deleteDirectory(textCache.toFile());
  }

  public Result bundlorOnDisk(Fixture fixture) throws Exception {
    Cost cost = bundlor(fixture, "--blobs", fixture.blobs().toString());
    return new Result(cost, Contents.installed(fixture, Fixtures.openBlobs(fixture)));
  }

  Result bundlorOnS3(Fixture fixture, DistantS3 s3) throws Exception {
    String bucket = "s3://" + DistantS3.bucketOf(fixture);
    Cost cost = bundlor(fixture, "--blobs", bucket, "--s3-endpoint", s3.endpoint());
    try (var blobs = DistantS3.open(fixture)) {
      return new Result(cost, Contents.installed(fixture, blobs));
    }
  }

  /** Like Bundlor, it takes a checkpoint, builds the index and installs it. */
  Result oakRun(Fixture fixture) throws Exception {
    List<String> command = oak("-cp", project.resolve("it/oak-reindex/target/oak-run") + "/*");
    command.addAll(List.of("org.apache.jackrabbit.oak.run.Main", "index", "--reindex"));
    command.addAll(List.of("--read-write", "--doc-traversal-mode", "--ignore-missing-tika-dep"));
    command.addAll(List.of("--index-definitions-file", fixture.definitions().toString()));
    command.addAll(List.of("--fds-path", fixture.blobs().toString(), fixture.uri()));
    return new Result(time(command), Contents.installed(fixture, Fixtures.openBlobs(fixture)));
  }

  /** It only builds the index. With no threads, its prefetcher is off. */
  Result oakHarness(Fixture fixture, DistantS3 s3, int prefetchThreads, int windowMiB)
      throws Exception {
    String setting = "-Doak.indexer.blobPrefetch.";
    List<String> command =
        prefetchThreads == 0
            ? oak()
            : oak(
                setting + "binaryNodesSuffix=jcr:content",
                setting + "enableForIndexesPrefixes=" + fixture.index(),
                setting + "downloadThreads=" + prefetchThreads,
                setting + "downloadAheadWindowMB=" + windowMiB);
    command.addAll(List.of("-jar", project + "/it/oak-reindex/target/oak-reindex.jar"));
    command.addAll(List.of(fixture.uri(), s3.endpoint(), DistantS3.bucketOf(fixture)));
    command.addAll(List.of(fixture.definitions().toString(), fixture.index(), folder.toString()));
    return new Result(time(command), Contents.below(fixture, folder.resolve("indexes")));
  }

  private Cost bundlor(Fixture fixture, String... blobOptions) throws Exception {
    List<String> command = new ArrayList<>(List.of(project + "/bundlor", "reindex"));
    command.addAll(List.of("--store", fixture.uri(), "--work", folder.toString()));
    command.addAll(List.of("--definitions", fixture.definitions().toString()));
    command.addAll(List.of("--text-cache", textCache.toString()));
    command.addAll(List.of(blobOptions));
    return time(command);
  }

  private static List<String> oak(String... options) {
    List<String> command = new ArrayList<>(List.of("java"));
    command.addAll(OAK_OPTIONS);
    command.addAll(List.of(options));
    return command;
  }

  private Cost time(List<String> command) throws IOException, InterruptedException {
    FileUtils.deleteDirectory(folder.toFile());
    var process = new ProcessBuilder(command).directory(Files.createDirectories(folder).toFile());
    process.environment().putAll(TestBucket.ENVIRONMENT);
    process.environment().put("JAVA_OPTS", BUNDLOR_OPTIONS);
    return Cost.of(process, log());
  }
}
