package org.bundlor.impl.commit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.jackrabbit.oak.commons.collections.ListUtils;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.StoreException;
import org.bundlor.api.store.Table;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.Revision;
import org.bundlor.format.Write;
import org.bundlor.impl.cluster.Collisions;

/**
 * Settles commits that did not run to their end. It keeps trying for as long as the lease lasts,
 * because the head, and with it the sweep revision, must not pass a leftover.
 */
final class Rollback {
  private static final int WRITES_AT_ONCE = 1000;
  private static final long RETRY_NANOS = 100_000_000;

  private final Writer writer;
  private final DocumentStore store;

  Rollback(Writer writer) {
    this.writer = writer;
    store = writer.store();
  }

  /**
   * Decides a commit whose batch got no answer, and tells whether it went through. If not, it never
   * will, and an ordered batch cannot get past it.
   */
  boolean decide(Commit commit) {
    Optional<Boolean> reached = Optional.empty();
    while (reached.isEmpty()) {
      reached = persistently(() -> tryToDecide(commit));
    }
    writer.reader().documents().invalidate(Ids.of(commit.rootPath));
    return reached.get();
  }

  /**
   * A failover can undo what was read, so it counts once a write that depends on it has gone in.
   */
  private Optional<Boolean> tryToDecide(Commit commit) {
    Revision deciding = commit.decidingRevision();
    String key = deciding.toString();
    String value = Collisions.stop(store, commit.rootPath, deciding, commit.revision());
    boolean reached = commit.isReachedAt(value);
    String rootId = Ids.of(commit.rootPath);
    Write confirm = Write.update(rootId).ifEntry(Fields.REVISIONS, key, value);
    if (!reached) {
      confirm.setEntry(Fields.COLLISIONS, key, commit.revision().toString());
    }
    return store.write(Table.NODES, confirm) || store.find(Table.NODES, rootId) == null
        ? Optional.of(reached)
        : Optional.empty();
  }

  /** Takes out the changes that are known to be stored. */
  void undoWritten(Commit commit) {
    if (!commit.written.isEmpty()) {
      List<Write> undo =
          undoing(commit, commit.written.stream().mapToObj(commit.early::get).toList());
      undo.add(
          Write.update(Ids.of(commit.rootPath))
              .unsetEntry(Fields.COLLISIONS, commit.revision().toString()));
      send(undo);
    }
  }

  /**
   * Takes out a commit whose batch may still be running. Every write of that batch is an insert or
   * is guarded by a count, so touching each document also keeps it from being applied later. The
   * marker stays, to hold off the commit point.
   */
  void undoAndFence(Commit commit, List<Batch.Step> steps) {
    List<Write> shells = new ArrayList<>();
    for (Batch.Step step : steps) {
      DocumentChange change = step.change();
      if (step.commit() == commit && change != null && step.write().kind() == Write.Kind.INSERT) {
        shells.add(
            Write.insertNode(change.id(), change.path())
                .set(Fields.DELETED_ONCE, true)
                .set(Fields.MODIFIED, Fields.modifiedAt(commit.revision().timestamp())));
      }
    }
    send(shells);
    send(undoing(commit, commit.early));
  }

  private List<Write> undoing(Commit commit, List<DocumentChange> changes) {
    List<Write> undo = new ArrayList<>();
    for (DocumentChange change : changes) {
      undo.add(change.undo(commit.revision()));
      writer.publisher().rewritten(change.path());
    }
    return undo;
  }

  private void send(List<Write> writes) {
    for (List<Write> some : ListUtils.partitionList(writes, WRITES_AT_ONCE)) {
      persistently(() -> store.writeEach(Table.NODES, some, DocumentStore.NO_DEADLINE));
      some.forEach(write -> writer.reader().documents().invalidate(write.id()));
    }
  }

  /** Ends, once the lease has, in the exception that says so. A local store gets one try. */
  private <T> T persistently(Supplier<T> attempt) {
    while (true) {
      try {
        return attempt.get();
      } catch (StoreException e) {
        if (!store.isShared()) {
          throw e;
        }
        // An interrupt would fail every further try, and abandon the other commits of the batch.
        boolean unused = Thread.interrupted();
        LockSupport.parkNanos(RETRY_NANOS);
      }
    }
  }
}
