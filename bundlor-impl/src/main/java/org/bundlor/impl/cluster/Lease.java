package org.bundlor.impl.cluster;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import org.bundlor.api.BundlorException;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.StoreException;
import org.bundlor.api.store.Table;
import org.bundlor.format.Guard;
import org.bundlor.format.Revision;
import org.bundlor.format.Write;
import org.bundlor.impl.StoreSettings;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This member's right to its cluster id. It ends for good a sixth of its duration before the others
 * may recover the id, and every write carries a deadline that falls before that.
 */
public final class Lease {
  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
  private static final long MIN_WRITE_WINDOW_MILLIS = 2000;

  private final DocumentStore store;
  private final StoreSettings settings;
  private final Presence presence;
  private final Admission.Seat seat;
  private final long millis;
  private final AtomicReference<@Nullable BundlorException> ended = new AtomicReference<>();
  private volatile long leaseEnd;
  private volatile long serverAhead;
  private volatile @Nullable StoreException lastFailure;

  private Lease(
      DocumentStore store, StoreSettings settings, Presence presence, Admission.Seat seat) {
    this.store = store;
    this.settings = settings;
    this.presence = presence;
    this.seat = seat;
    millis = settings.lease().toMillis();
    leaseEnd = seat.leaseEnd();
  }

  /** Takes a cluster id. The caller must {@link #renew} it from now on. */
  public static Lease acquire(DocumentStore store, StoreSettings settings) {
    Repositories.checkWritable(store);
    Presence presence = new Presence();
    try {
      Lease lease =
          new Lease(store, settings, presence, new Admission(store, settings, presence).take());
      lease.compareClocks();
      return lease;
    } catch (RuntimeException e) {
      presence.close(true);
      throw e;
    }
  }

  public int clusterId() {
    return seat.id();
  }

  /** When the others may recover the id, unless the lease is renewed before. */
  public Instant end() {
    return Instant.ofEpochMilli(leaseEnd);
  }

  public Duration renewalInterval() {
    return Duration.ofMillis(millis / 12);
  }

  /** Fails, saying why, unless this member may still use the store. */
  public void check() {
    // Nobody can recover the only user of a store, so a suspended laptop carries on.
    if (store.isShared() && System.currentTimeMillis() >= usableUntil()) {
      StoreException failure = lastFailure;
      lose(
          "it could not renew its lease by %s (%s)"
              .formatted(
                  Instant.ofEpochMilli(usableUntil()),
                  failure == null
                      ? "the process was paused or the store is slow"
                      : failure.getMessage()),
          failure);
    }
    BundlorException cause = ended.get();
    if (cause != null) {
      throw new BundlorException(String.valueOf(cause.getMessage()), cause);
    }
  }

  public boolean hasEnded() {
    return ended.get() != null;
  }

  public void renew() {
    check();
    long end = System.currentTimeMillis() + millis;
    try {
      if (store.write(Table.CLUSTER_NODES, updateOwn().max(MemberEntry.LEASE_END, end))) {
        check();
        leaseEnd = end;
        lastFailure = null;
        compareClocks();
      } else {
        lose("another member has recovered or taken its id", null);
      }
    } catch (StoreException e) {
      lastFailure = e;
      throw e;
    }
  }

  /** Stops this member for good. Its id is recovered as after a crash. */
  public void lose(String reason, @Nullable Throwable cause) {
    BundlorException lost =
        new BundlorException(
            ("Cluster member %d has stopped using %s, because %s. Every acknowledged commit is kept."
                    + " Restart the node store.")
                .formatted(clusterId(), store.location(), reason),
            cause);
    if (ended.compareAndSet(null, lost)) {
      LOG.error("{}", lost.getMessage());
      new Thread(() -> settings.onLeaseLost().accept(lost), "bundlor-lease-lost").start();
    }
  }

  /**
   * Ends the lease.
   *
   * @param published whether all commits are published, so that the id needs no recovery
   */
  public void close(boolean published) {
    boolean released = false;
    try {
      if (ended.compareAndSet(null, new BundlorException("The node store is closed"))) {
        released = published && store.write(Table.CLUSTER_NODES, MemberEntry.freed(updateOwn()));
      }
    } finally {
      presence.close(released);
    }
  }

  /** How long a write may take to reach the store. */
  private long writeWindowMillis() {
    return store.isShared() ? Math.max(MIN_WRITE_WINDOW_MILLIS, millis / 12) : 0;
  }

  /** How long after it was sent a write may still be applied: a router passes it on once more. */
  long lateWritesMillis() {
    return (store.topology() == DocumentStore.Topology.SHARDED ? 2 : 1) * writeWindowMillis();
  }

  /** The deadline, on the store's clock, of a write that is sent now. */
  long deadline() {
    check();
    return store.isShared()
        ? Math.min(System.currentTimeMillis() + writeWindowMillis(), usableUntil()) + serverAhead
        : DocumentStore.NO_DEADLINE;
  }

  /** The entry as the previous holder left it, if that crashed. */
  @Nullable MemberEntry crashedPredecessor() {
    return seat.crashed();
  }

  /** The end of a lease that begins now. */
  long endFromNow() {
    return System.currentTimeMillis() + millis;
  }

  /** From now on, the others take this id's older unmerged branches for dead. */
  void markStarted() {
    store.write(
        Table.CLUSTER_NODES, updateOwn().set(MemberEntry.START_TIME, System.currentTimeMillis()));
  }

  void markPublished(Revision revision) {
    store.write(
        Table.CLUSTER_NODES, updateOwn().set(MemberEntry.LAST_PUBLISHED, revision.toString()));
  }

  private long usableUntil() {
    return leaseEnd - millis / 6;
  }

  /** A slow reply makes the store's clock seem behind, so keep the old figure after one. */
  private void compareClocks() {
    long sent = System.currentTimeMillis();
    long server = store.currentTimeMillis();
    long received = System.currentTimeMillis();
    if (received - sent < MIN_WRITE_WINDOW_MILLIS / 4) {
      serverAhead = server - received;
    }
  }

  private Write updateOwn() {
    return Write.update(Integer.toString(clusterId()))
        .ifField(MemberEntry.STATE, MemberEntry.ACTIVE)
        .ifField(MemberEntry.RUNTIME_ID, presence.runtimeId())
        .guard(new Guard.FieldIsNot(MemberEntry.RECOVERY_LOCK, MemberEntry.LOCKED));
  }
}
