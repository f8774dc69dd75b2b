package org.bundlor.impl.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A cache, bounded in bytes, in which a slow fetch cannot undo a later write or invalidation.
 *
 * <p>A reader takes a {@link #ticket} before it fetches. Every change stamps its key, and an offer
 * is dropped if its key has been stamped since the ticket. Keys share stamps, which costs only an
 * occasional miss.
 */
final class StampedCache<V> {
  private static final int STAMPS = 1 << 14;
  private static final int BYTES_PER_ENTRY = 160;

  private final Cache<String, V> entries;
  private final AtomicLong clock = new AtomicLong();
  private final AtomicLongArray stamps = new AtomicLongArray(STAMPS);
  private volatile long clearedAt;

  StampedCache(long maxBytes, ToIntFunction<V> bytes) {
    entries =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(maxBytes)
            .<String, V>weigher(
                (key, value) -> BYTES_PER_ENTRY + key.length() + bytes.applyAsInt(value))
            .build();
  }

  @Nullable V get(String key) {
    return entries.getIfPresent(key);
  }

  long ticket() {
    return clock.get();
  }

  void offer(String key, V value, long ticket) {
    entries.asMap().compute(key, (k, old) -> old != null || isStale(key, ticket) ? old : value);
    // A clearing that ran beside the insertion may not have seen it.
    if (clearedAt > ticket) {
      entries.asMap().remove(key, value);
    }
  }

  /** Replaces what is cached, or nothing, by what {@code change} makes of it, or by nothing. */
  void change(String key, UnaryOperator<@Nullable V> change) {
    stamps.accumulateAndGet(slot(key), clock.incrementAndGet(), Math::max);
    entries.asMap().compute(key, (k, old) -> change.apply(old));
  }

  void invalidate(String key) {
    change(key, old -> null);
  }

  void invalidateAll() {
    clearedAt = clock.incrementAndGet();
    entries.invalidateAll();
  }

  private boolean isStale(String key, long ticket) {
    return stamps.get(slot(key)) > ticket || clearedAt > ticket;
  }

  private static int slot(String key) {
    int hash = key.hashCode();
    return (hash ^ (hash >>> 16)) & (STAMPS - 1);
  }
}
