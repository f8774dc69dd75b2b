package org.bundlor.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;

/** The three programs that are timed, each as a whole process. */
final class Programs {
  private static final List<String> PREFERRED = List.of("jcr:content", "metadata");
  private static final long POLL_MILLIS = 100;

  private final Path project;
  private final Path work;

  /** What one process took. */
  record Cost(double seconds, long peakMiB) {}

  /** What to export. An empty include means everything. */
  record Job(String store, String checkpoint, String include) {}

  Programs(Path project, Path work) {
    this.project = project;
    this.work = work;
  }

  Path oakOutput() {
    return work.resolve("oak");
  }

  Path bundlorOutput() {
    return work.resolve("bundlor");
  }

  Cost oak(Job job) throws IOException, InterruptedException {
    FileUtils.deleteDirectory(oakOutput().toFile());
    return time(
        new ProcessBuilder(
            "java",
            "-Xms4g",
            "-Xmx4g",
            "-XX:+UseParallelGC",
            "-jar",
            project.resolve("it/oak-export/target/oak-export.jar").toString(),
            job.store(),
            job.checkpoint(),
            oakOutput().toString(),
            String.join(",", PREFERRED),
            job.include(),
            ""));
  }

  Cost bundlor(Job job) throws IOException, InterruptedException {
    FileUtils.deleteDirectory(bundlorOutput().toFile());
    List<String> command =
        new ArrayList<>(List.of(project.resolve("bundlor").toString(), "export"));
    command.addAll(List.of("--store", job.store(), "--checkpoint", job.checkpoint()));
    command.addAll(List.of("--out", bundlorOutput().toString()));
    PREFERRED.forEach(name -> command.addAll(List.of("--prefer", name)));
    if (!job.include().isEmpty()) {
      command.addAll(List.of("--include", job.include()));
    }
    var process = new ProcessBuilder(command);
    process.environment().put("JAVA_OPTS", "-Xmx512m");
    return time(process);
  }

  Cost bareScan(Job job) throws IOException, InterruptedException {
    String driverOnly =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> entry.contains("mongodb") || entry.contains("benchmarks"))
            .collect(Collectors.joining(File.pathSeparator));
    return time(
        new ProcessBuilder(
            "java",
            "-Xmx512m",
            "-XX:+UseParallelGC",
            "-cp",
            driverOnly,
            BareScan.class.getName(),
            job.store()));
  }

  private Cost time(ProcessBuilder builder) throws IOException, InterruptedException {
    Path log = work.resolve("process.log");
    builder.redirectErrorStream(true).redirectOutput(log.toFile());
    long start = System.nanoTime();
    Process process = builder.start();
    long peakMiB = 0;
    while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
      peakMiB = Math.max(peakMiB, peakMiB(process));
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    if (process.exitValue() != 0) {
      throw new IOException(builder.command() + " failed:\n" + Files.readString(log));
    }
    return new Cost(seconds, peakMiB);
  }

  /** The most resident memory so far, as Linux tells it; 0 once the process has ended. */
  private static long peakMiB(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmHWM"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) >> 10)
          .sum();
    } catch (IOException ended) {
      return 0;
    }
  }
}
