package org.bundlor.impl.cache;

import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A cache, bounded in bytes, in which a slow fetch cannot undo a later write or invalidation.
 *
 * <p>A reader takes a {@link #ticket} before it fetches. Every change stamps its key, and an offer
 * is dropped if its key has been stamped since the ticket. Keys share stamps, which costs only an
 * occasional miss.
 *
 * <p>The oldest entry goes first, unless it has been added or used since it was last the oldest.
 * Caffeine would not do: once full it admits by frequency, and so turns away what was read ahead.
 */
final class StampedCache<V> {
  private static final int STAMPS = 1 << 16;
  private static final int BYTES_PER_ENTRY = 140;

  /** Without a value it has left the map, and only waits for its turn in the queue. */
  private static final class Entry<V> {
    final String key;
    volatile @Nullable V value;
    int bytes;
    boolean used;

    /** True at first: in a walk all else has been used, and what was read ahead would go. */
    boolean spared = true;

    Entry(String key) {
      this.key = key;
    }
  }

  private final long maxBytes;
  private final ToIntFunction<V> weigher;
  private final Map<String, Entry<V>> entries = new ConcurrentHashMap<>();
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();

  private final Queue<Entry<V>> byAge = new ArrayDeque<>();
  private final long[] stamps = new long[STAMPS];
  private volatile long clock;
  private long clearedAt;
  private long bytes;

  StampedCache(long maxBytes, ToIntFunction<V> weigher) {
    this.maxBytes = maxBytes;
    this.weigher = weigher;
  }

  @Nullable V get(String key) {
    Entry<V> entry = entries.get(key);
    V value = entry == null ? null : entry.value;
    if (entry != null && value != null) {
      hits.increment();
      if (!entry.used || !entry.spared) {
        entry.used = true;
        entry.spared = true;
      }
    }
    return value;
  }

  /** Whether the key is cached and has been read. */
  boolean wasUsed(String key) {
    Entry<V> entry = entries.get(key);
    return entry != null && entry.used;
  }

  /** Taken once for each fetch, which therefore counts as one miss. */
  long ticket() {
    misses.increment();
    return clock;
  }

  synchronized void offer(String key, V value, long ticket) {
    if (stamps[slot(key)] <= ticket && clearedAt <= ticket && !entries.containsKey(key)) {
      set(key, null, value);
    }
  }

  /** Replaces what is cached, or nothing, by what {@code change} makes of it, or by nothing. */
  synchronized void change(String key, UnaryOperator<@Nullable V> change) {
    stamps[slot(key)] = tick();
    Entry<V> entry = entries.get(key);
    set(key, entry, change.apply(entry == null ? null : entry.value));
  }

  void invalidate(String key) {
    change(key, old -> null);
  }

  synchronized void invalidateAll() {
    clearedAt = tick();
    entries.clear();
    byAge.clear();
    bytes = 0;
  }

  synchronized CacheStatistics statistics(String name) {
    return new CacheStatistics(name, hits.sum(), misses.sum(), entries.size(), bytes, maxBytes);
  }

  private synchronized long tick() {
    return ++clock;
  }

  private void set(String key, @Nullable Entry<V> entry, @Nullable V value) {
    int weight = value == null ? 0 : weigher.applyAsInt(value);
    boolean kept = value != null && weight <= maxBytes / 2;
    if (entry == null) {
      if (!kept) {
        return;
      }
      entry = new Entry<>(key);
      byAge.add(entry);
      entries.put(key, entry);
    } else if (!kept) {
      entries.remove(key);
    }
    bytes -= entry.bytes;
    entry.bytes = BYTES_PER_ENTRY + key.length() + (kept ? weight : 0);
    bytes += entry.bytes;
    entry.value = kept ? value : null;
    evict();
  }

  private void evict() {
    // Readers could mark entries as fast as they are spared.
    for (int chances = byAge.size(); bytes > maxBytes; ) {
      Entry<V> oldest = byAge.remove();
      if (oldest.spared && oldest.value != null && chances-- > 0) {
        oldest.spared = false;
        byAge.add(oldest);
      } else {
        entries.remove(oldest.key, oldest);
        bytes -= oldest.bytes;
      }
    }
  }

  private static int slot(String key) {
    int hash = key.hashCode();
    return (hash ^ (hash >>> 16)) & (STAMPS - 1);
  }
}
