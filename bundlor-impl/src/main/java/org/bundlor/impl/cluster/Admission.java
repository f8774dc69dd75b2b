package org.bundlor.impl.cluster;

import java.util.Comparator;
import java.util.List;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Write;
import org.bundlor.impl.StoreSettings;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Picks a starting member's cluster id: that of its own crashed predecessor, else a free one, else
 * a new one.
 */
final class Admission {
  private static final Logger LOG = LoggerFactory.getLogger(Admission.class);
  private static final long POLL_MILLIS = 250;

  /**
   * An id that this process now holds.
   *
   * @param crashed the entry as its previous holder left it, if that never released it
   */
  record Seat(int id, long leaseEnd, @Nullable MemberEntry crashed) {}

  private final DocumentStore store;
  private final StoreSettings settings;
  private final Presence presence;

  Admission(DocumentStore store, StoreSettings settings, Presence presence) {
    this.store = store;
    this.settings = settings;
    this.presence = presence;
  }

  Seat take() {
    Seat seat = null;
    while (seat == null) {
      seat = tryToTake();
    }
    return seat;
  }

  /** Null if another starting member was quicker. */
  private @Nullable Seat tryToTake() {
    List<MemberEntry> all = MemberEntry.all(store);
    for (MemberEntry entry : all) {
      if (entry.isActive()
          && !entry.isLockedByLiveMember(all, System.currentTimeMillis())
          && isPredecessor(entry)) {
        // The start time stays until recovery is done: it bounds the search for leftovers.
        Write update =
            entry
                .updateUnchanged()
                .set(MemberEntry.RECOVERY_LOCK, MemberEntry.UNLOCKED)
                .set(MemberEntry.RECOVERY_BY, null);
        return claim(entry.id(), update, entry);
      }
    }
    MemberEntry free =
        all.stream()
            .filter(e -> !e.isActive() && !e.isBeingRecovered() && e.startTime() > 0)
            .min(Comparator.comparing(e -> !presence.sharesPlaceWith(e)))
            .orElse(null);
    int id = free != null ? free.id() : all.isEmpty() ? 1 : all.get(all.size() - 1).id() + 1;
    Write write = free != null ? free.updateUnchanged() : Write.insert(Integer.toString(id));
    return claim(id, write.set(MemberEntry.START_TIME, System.currentTimeMillis()), null);
  }

  private @Nullable Seat claim(int id, Write write, @Nullable MemberEntry crashed) {
    long leaseEnd = System.currentTimeMillis() + settings.lease().toMillis();
    presence
        .sign(write)
        .set(MemberEntry.STATE, MemberEntry.ACTIVE)
        .set(MemberEntry.LEASE_END, leaseEnd)
        .set(MemberEntry.INVISIBLE, settings.invisible())
        .set(MemberEntry.RECOVERY_TIME, null);
    return store.write(Table.CLUSTER_NODES, write) ? new Seat(id, leaseEnd, crashed) : null;
  }

  private boolean isPredecessor(MemberEntry entry) {
    Presence.Sign sign = Presence.signOf(entry);
    if (!store.isShared() || sign == Presence.Sign.DEAD) {
      return true;
    }
    if (!presence.sharesPlaceWith(entry)) {
      return false;
    }
    return sign == Presence.Sign.UNKNOWN
        ? staysSilent(entry)
        : entry.leaseEnd() < System.currentTimeMillis();
  }

  /** Waits until a lease either ends or is renewed. */
  private boolean staysSilent(MemberEntry entry) {
    if (entry.leaseEnd() >= System.currentTimeMillis()) {
      LOG.warn(
          "Cluster id {} was taken from this directory and not released. Waiting up to {} s to see"
              + " whether its holder still runs.",
          entry.id(),
          (entry.leaseEnd() - System.currentTimeMillis()) / 1000 + 1);
    }
    while (entry.leaseEnd() >= System.currentTimeMillis()) {
      Pause.millis(POLL_MILLIS);
      if (MemberEntry.find(store, entry.id()).map(MemberEntry::leaseEnd).orElse(0L)
          != entry.leaseEnd()) {
        return false;
      }
    }
    return true;
  }
}
