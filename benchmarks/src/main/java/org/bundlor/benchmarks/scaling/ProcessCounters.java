package org.bundlor.benchmarks.scaling;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** What Linux has counted for a process. The last figures stay once it or a thread has ended. */
final class ProcessCounters {
  /** Linux keeps 15 characters of a thread's name. */
  private static final String DOWNLOADER = "(download-bundlo)";

  private final Path proc;
  private final Map<Path, Double> downloaders = new HashMap<>();
  private double cpuSeconds;
  private long writtenBytes;

  ProcessCounters(ProcessHandle process) {
    proc = Path.of("/proc/" + process.pid());
  }

  void refresh() {
    try {
      cpuSeconds = cpuSeconds(Files.readString(proc.resolve("stat")));
      String io = Files.readString(proc.resolve("io"));
      writtenBytes = Long.parseLong(StringUtils.substringBetween(io, "\nwrite_bytes: ", "\n"));
    } catch (IOException ended) {
      // The last figures stay.
    }
  }

  void refreshDownloaders() {
    try (DirectoryStream<Path> threads = Files.newDirectoryStream(proc.resolve("task"))) {
      for (Path thread : threads) {
        String stat = Files.readString(thread.resolve("stat"));
        if (stat.contains(DOWNLOADER)) {
          downloaders.put(thread, cpuSeconds(stat));
        }
      }
    } catch (IOException ended) {
      // The next look finds the threads that are left.
    }
  }

  double cpuSeconds() {
    return cpuSeconds;
  }

  /** Bytes written to files, whether or not they have left the page cache. */
  long writtenBytes() {
    return writtenBytes;
  }

  double downloadersCpuSeconds() {
    return downloaders.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  /** The fields utime and stime, which count hundredths of a second. */
  private static double cpuSeconds(String stat) {
    String[] fields = StringUtils.substringAfterLast(stat, ") ").split(" ", -1);
    return (Long.parseLong(fields[11]) + Long.parseLong(fields[12])) / 100.0;
  }
}
