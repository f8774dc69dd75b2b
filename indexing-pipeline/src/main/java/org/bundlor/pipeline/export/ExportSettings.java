package org.bundlor.pipeline.export;

import java.time.Duration;

/**
 * What an export may take from its machine and its source. None of it changes the result.
 *
 * @param threads how many partitions run at once
 * @param sortBytes the lines that each of them holds in memory before it writes a run
 * @param bytesPerSecond the most BSON to download in a second, or 0 for no limit
 * @param checkpointInterval how often the job makes sure of its checkpoint
 */
public record ExportSettings(
    int threads, long sortBytes, long bytesPerSecond, Duration checkpointInterval) {

  /** What a thread can need when documents are as large as MongoDB allows. */
  private static final long HEAP_PER_THREAD = 150 << 20;

  private static final long MAX_SORT_BYTES = 32 << 20;
  private static final int MAX_DEFAULT_THREADS = 8;

  public ExportSettings {
    if (threads < 1 || sortBytes < 1 || bytesPerSecond < 0) {
      throw new IllegalArgumentException(
          "An export needs at least one thread, some memory, and a rate that is not negative.");
    }
  }

  /** Settings that fit this machine and this heap. */
  public static ExportSettings defaults() {
    // One more than the cores, because each waits for the first batch of its next partition.
    int wanted = Math.min(Runtime.getRuntime().availableProcessors() + 1, MAX_DEFAULT_THREADS);
    long affordable = Math.max(1, Runtime.getRuntime().maxMemory() / HEAP_PER_THREAD);
    return withThreads((int) Math.min(wanted, affordable));
  }

  /** As many threads as given, which share a quarter of the heap at most. */
  public static ExportSettings withThreads(int threads) {
    long share = Runtime.getRuntime().maxMemory() / 4 / Math.max(threads, 1);
    return new ExportSettings(threads, Math.min(share, MAX_SORT_BYTES), 0, Duration.ofSeconds(5));
  }

  public ExportSettings withSortBytes(long bytes) {
    return new ExportSettings(threads, bytes, bytesPerSecond, checkpointInterval);
  }

  public ExportSettings withBytesPerSecond(long rate) {
    return new ExportSettings(threads, sortBytes, rate, checkpointInterval);
  }

  /** Lines are mostly smaller than their BSON, so a partition of this size is mostly one run. */
  long partitionBytes() {
    return Math.max(1, sortBytes * 3 / 4);
  }

  /** The merge has the memory that the sort buffers had. */
  long mergeBytes() {
    return sortBytes * threads;
  }
}
