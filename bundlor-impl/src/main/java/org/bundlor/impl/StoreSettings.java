package org.bundlor.impl;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.bundlor.api.BundlorException;
import org.bundlor.impl.journal.JournalProperties;

/**
 * How a node store runs.
 *
 * @param cacheBytes the heap that all caches may take together
 * @param invisible whether the member stays out of the cluster view, as a one-shot command does
 * @param lease how long the others wait for a silent member before they recover it
 * @param syncInterval how often own commits are published, and other members' are looked for
 * @param onLeaseLost told once, on a thread of its own, when the member has had to stop for good
 * @param journalProperties gives a new, empty instance at each call
 */
public record StoreSettings(
    long cacheBytes,
    boolean invisible,
    Duration lease,
    Duration syncInterval,
    Consumer<BundlorException> onLeaseLost,
    Supplier<JournalProperties> journalProperties) {

  private static final long MIB = 1 << 20;

  public StoreSettings {
    if (cacheBytes < MIB) {
      throw new IllegalArgumentException(
          "The cache needs at least 1 MiB, not " + cacheBytes + " B");
    }
    if (lease.compareTo(Duration.ofSeconds(3)) < 0) {
      throw new IllegalArgumentException("The lease must last at least 3 s, not " + lease);
    }
    if (syncInterval.toMillis() < 1) {
      throw new IllegalArgumentException("The sync interval must be at least 1 ms");
    }
  }

  /** Oak's lease and rhythm, and a cache of 256 MiB or a quarter of the heap if that is less. */
  public static StoreSettings defaults() {
    long cacheBytes = Math.min(256 * MIB, Runtime.getRuntime().maxMemory() / 4);
    return new StoreSettings(
        cacheBytes,
        false,
        Duration.ofMinutes(2),
        Duration.ofSeconds(1),
        cause -> {},
        () -> JournalProperties.NONE);
  }

  public StoreSettings withCacheBytes(long cacheBytes) {
    return new StoreSettings(
        cacheBytes, invisible, lease, syncInterval, onLeaseLost, journalProperties);
  }

  public StoreSettings withInvisible(boolean invisible) {
    return new StoreSettings(
        cacheBytes, invisible, lease, syncInterval, onLeaseLost, journalProperties);
  }

  public StoreSettings withLease(Duration lease) {
    return new StoreSettings(
        cacheBytes, invisible, lease, syncInterval, onLeaseLost, journalProperties);
  }

  public StoreSettings withSyncInterval(Duration syncInterval) {
    return new StoreSettings(
        cacheBytes, invisible, lease, syncInterval, onLeaseLost, journalProperties);
  }

  public StoreSettings withOnLeaseLost(Consumer<BundlorException> onLeaseLost) {
    return new StoreSettings(
        cacheBytes, invisible, lease, syncInterval, onLeaseLost, journalProperties);
  }

  public StoreSettings withJournalProperties(Supplier<JournalProperties> journalProperties) {
    return new StoreSettings(
        cacheBytes, invisible, lease, syncInterval, onLeaseLost, journalProperties);
  }
}
