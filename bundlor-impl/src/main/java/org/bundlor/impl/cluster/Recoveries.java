package org.bundlor.impl.cluster;

import java.util.List;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.Revision;
import org.bundlor.format.Write;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides which cluster ids this member recovers, and locks them while it does. */
public final class Recoveries {
  private static final Logger LOG = LoggerFactory.getLogger(Recoveries.class);

  private final LeasedStore store;
  private final Lease lease;

  public Recoveries(LeasedStore store) {
    this.store = store;
    lease = store.lease();
  }

  /** Leaves the repository ready for this member: created if need be, and its own id recovered. */
  public void prepareOwn(RevisionClock clock) {
    MemberEntry crashed = lease.crashedPredecessor();
    if (crashed != null && crashed.leaseEnd() >= System.currentTimeMillis()) {
      LOG.info("Waiting for the last writes of the crashed member {} to run out", crashed.id());
      Pause.millis(lease.lateWritesMillis());
    }
    if (!Repositories.exists(store)) {
      Repositories.create(store, clock.next());
    }
    Recovery recovery = new Recovery(store, lease.clusterId());
    if (crashed != null || recovery.isUnswept()) {
      recovery.run(crashed == null ? 0 : crashed.startTime());
    }
    dropOwnDeadBranches();
    if (crashed != null) {
      lease.markStarted();
      Presence.forget(crashed);
      LOG.info("Recovered this member's own cluster id {}", crashed.id());
    }
  }

  /** Recovers each member whose lease has ended, unless another one is already at it. */
  public void recoverOthers() {
    List<MemberEntry> all = MemberEntry.all(store);
    for (MemberEntry entry : all) {
      long now = System.currentTimeMillis();
      boolean lockedByUs = entry.document().number(MemberEntry.RECOVERY_BY) == lease.clusterId();
      if (entry.id() != lease.clusterId()
          && entry.needsRecovery(now)
          && (lockedByUs || !entry.isLockedByLiveMember(all, now))) {
        recover(entry);
      }
    }
  }

  /** After a failure the lock stays: this member tries again, or another once it has stopped. */
  private void recover(MemberEntry entry) {
    long self = lease.clusterId();
    Write lock =
        entry
            .updateUnchanged()
            .set(MemberEntry.RECOVERY_LOCK, MemberEntry.LOCKED)
            .set(MemberEntry.RECOVERY_BY, self)
            .set(MemberEntry.LEASE_END, lease.endFromNow());
    if (!store.write(Table.CLUSTER_NODES, lock)) {
      return;
    }
    if (entry.isBeingRecovered()) {
      // A late write of the failed attempt must not undo this one's.
      Pause.millis(lease.lateWritesMillis());
    }
    new Recovery(store, entry.id()).run(entry.startTime());
    store.write(
        Table.CLUSTER_NODES,
        MemberEntry.freed(Write.update(entry.document().id()))
            .ifField(MemberEntry.RECOVERY_BY, self)
            .set(MemberEntry.RECOVERY_LOCK, MemberEntry.UNLOCKED)
            .set(MemberEntry.RECOVERY_BY, null)
            .set(MemberEntry.RECOVERY_TIME, System.currentTimeMillis()));
    Presence.forget(entry);
    LOG.info("Recovered cluster id {}, whose lease had ended", entry.id());
  }

  private void dropOwnDeadBranches() {
    Document root = Repositories.root(store);
    Write drop = Write.update(Ids.ROOT);
    root.entries(Fields.REVISIONS)
        .forEach(
            (change, value) -> {
              if (isOwn(change) && value != null && value.startsWith("b")) {
                drop.unsetEntry(Fields.REVISIONS, change.toString());
              }
            });
    root.revisions(Fields.COLLISIONS).stream()
        .filter(this::isOwn)
        .forEach(change -> drop.unsetEntry(Fields.COLLISIONS, change.toString()));
    if (!drop.edits().isEmpty()) {
      store.write(Table.NODES, drop);
    }
  }

  private boolean isOwn(Revision revision) {
    return revision.clusterId() == lease.clusterId();
  }
}
