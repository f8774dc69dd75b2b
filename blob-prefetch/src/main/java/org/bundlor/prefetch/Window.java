package org.bundlor.prefetch;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.bundlor.api.prefetch.Prefetch;
import org.bundlor.api.prefetch.PrefetchReport;
import org.jspecify.annotations.Nullable;

/**
 * The cached binaries, and the threads that fetch them.
 *
 * <p>A binary is in at most one of two maps. It is <i>ahead</i> while a node at or after the
 * indexer's position needs it: those are never evicted, and the scanner waits while they fill the
 * window. Then it is <i>behind</i>, where as much again is kept, least recently used first, for
 * later nodes that share it. The lock is never held during a transfer.
 */
final class Window implements Prefetch {
  /** A small file costs this much of the space behind, which bounds their number too. */
  private static final long SMALLEST_WEIGHT = 8192;

  private static final class Entry {
    final Transfer transfer;
    long neededAt;
    int readers;

    Entry(Transfer transfer) {
      this.transfer = transfer;
    }

    long weight() {
      return Math.max(SMALLEST_WEIGHT, transfer.length());
    }
  }

  private final BlobStore blobs;
  private final PrefetchSettings settings;
  private final Path directory;
  private final ExecutorService scanning;
  private final ExecutorService fetching;

  /** In the order of {@code neededAt}. */
  @GuardedBy("this")
  private final Map<String, Entry> ahead = new LinkedHashMap<>();

  @GuardedBy("this")
  private final Map<String, Entry> behind = new LinkedHashMap<>(16, 0.75f, true);

  private long aheadBytes;
  private long behindWeight;
  private long position;
  private long files;
  private long hits;
  private long misses;
  private long skips;
  private long fetched;
  private long fetchedBytes;
  private long waitedNanos;

  Window(BlobStore blobs, PrefetchSettings settings, Path directory) {
    this.blobs = blobs;
    this.settings = settings;
    this.directory = directory;
    var threads =
        BasicThreadFactory.builder().namingPattern("bundlor-prefetch-%d").daemon(true).build();
    scanning = Executors.newSingleThreadExecutor(threads);
    fetching = Executors.newFixedThreadPool(settings.threads(), threads);
  }

  /** Oak's blob stores write a small binary into its id, in hexadecimal. */
  static boolean isInlined(String id, long length) {
    return 2 * length <= id.length();
  }

  void fillFrom(Runnable scanner) {
    scanning.execute(scanner);
  }

  /** Adds a binary that the node at a position needs, once there is room. */
  synchronized void offer(String id, long length, long neededAt) throws InterruptedException {
    while (neededAt >= position && !ahead.containsKey(id) && !hasRoomFor(length)) {
      wait();
    }
    if (neededAt < position) {
      skips += behind.containsKey(id) || ahead.containsKey(id) ? 0 : 1;
      return;
    }
    Entry entry = remove(id);
    if (entry == null) {
      entry = newEntry(id, length);
      Transfer transfer = entry.transfer;
      fetching.execute(() -> runIfUnclaimed(transfer));
    }
    entry.neededAt = neededAt;
    ahead.put(id, entry);
    aheadBytes += length;
  }

  @Override
  public synchronized void advanceTo(long position) {
    this.position = position;
    boolean hasPassedAny = false;
    for (Iterator<Map.Entry<String, Entry>> oldest = ahead.entrySet().iterator();
        oldest.hasNext(); ) {
      Map.Entry<String, Entry> next = oldest.next();
      Entry entry = next.getValue();
      if (entry.neededAt >= position) {
        break;
      }
      oldest.remove();
      aheadBytes -= entry.transfer.length();
      hasPassedAny = true;
      if (entry.readers == 0 && entry.transfer.claim()) {
        skips++;
      } else {
        keepBehind(next.getKey(), entry);
      }
    }
    if (hasPassedAny) {
      evict();
      notifyAll();
    }
  }

  @Override
  public InputStream open(String id) throws IOException {
    long length = blobs.getBlobLength(id);
    if (isInlined(id, length)) {
      return blobs.getInputStream(id);
    }
    try {
      return read(id, length);
    } catch (IOException e) {
      // The transfer may have failed long ago, when the store was briefly away.
      return read(id, length);
    }
  }

  @Override
  public synchronized PrefetchReport report() {
    return new PrefetchReport(
        hits, misses, skips, fetched, fetchedBytes, Duration.ofNanos(waitedNanos));
  }

  @Override
  public void close() {
    advanceTo(Long.MAX_VALUE);
    scanning.shutdownNow();
    // An interrupt could close a channel that the blob store shares, so transfers get none.
    fetching.shutdown();
    try {
      scanning.awaitTermination(10, TimeUnit.SECONDS);
      fetching.awaitTermination(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      FileUtils.deleteQuietly(directory.toFile());
    }
  }

  private InputStream read(String id, long length) throws IOException {
    long start = System.nanoTime();
    Entry entry = pin(id, length);
    boolean isMiss = runIfUnclaimed(entry.transfer);
    InputStream content = null;
    try {
      content = entry.transfer.awaitAndOpen();
      return content;
    } finally {
      unpin(id, entry, content != null, isMiss, System.nanoTime() - start);
    }
  }

  private synchronized Entry pin(String id, long length) {
    Entry entry = find(id);
    if (entry == null) {
      evict();
      entry = newEntry(id, length);
      keepBehind(id, entry);
    }
    entry.readers++;
    return entry;
  }

  private synchronized void unpin(
      String id, Entry entry, boolean isOpened, boolean isMiss, long nanos) {
    entry.readers--;
    waitedNanos += nanos;
    if (isOpened) {
      hits += isMiss ? 0 : 1;
      misses += isMiss ? 1 : 0;
    } else if (entry.equals(find(id))) {
      remove(id);
      entry.transfer.discard();
      notifyAll();
    }
  }

  private boolean runIfUnclaimed(Transfer transfer) {
    boolean isOurs = transfer.claim();
    if (isOurs) {
      transfer.run(blobs, () -> count(transfer));
    }
    return isOurs;
  }

  private synchronized void count(Transfer transfer) {
    fetched++;
    fetchedBytes += transfer.length();
  }

  @GuardedBy("this")
  private boolean hasRoomFor(long length) {
    return ahead.isEmpty()
        || (ahead.size() < settings.windowBlobs() && aheadBytes + length <= settings.windowBytes());
  }

  @GuardedBy("this")
  private Entry newEntry(String id, long length) {
    return new Entry(new Transfer(id, length, directory.resolve(Long.toString(files++))));
  }

  @GuardedBy("this")
  private @Nullable Entry find(String id) {
    Entry entry = ahead.get(id);
    return entry == null ? behind.get(id) : entry;
  }

  @GuardedBy("this")
  private @Nullable Entry remove(String id) {
    Entry entry = ahead.remove(id);
    if (entry != null) {
      aheadBytes -= entry.transfer.length();
      return entry;
    }
    entry = behind.remove(id);
    behindWeight -= entry == null ? 0 : entry.weight();
    return entry;
  }

  @GuardedBy("this")
  private void keepBehind(String id, Entry entry) {
    behind.put(id, entry);
    behindWeight += entry.weight();
  }

  /** Spares the most recent binary, so that even one larger than the window can be shared. */
  @GuardedBy("this")
  private void evict() {
    Iterator<Entry> oldest = behind.values().iterator();
    for (int left = behind.size(); left > 1 && behindWeight > settings.windowBytes(); left--) {
      Entry entry = oldest.next();
      if (entry.readers == 0) {
        oldest.remove();
        behindWeight -= entry.weight();
        entry.transfer.discard();
      }
    }
  }
}
