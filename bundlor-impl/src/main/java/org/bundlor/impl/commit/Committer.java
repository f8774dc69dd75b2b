package org.bundlor.impl.commit;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.bundlor.api.BundlorException;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.StoreException;
import org.bundlor.api.store.Table;
import org.bundlor.format.Write;
import org.bundlor.impl.cache.DocumentCache;

/**
 * Writes a group of commits as one ordered batch, under the write lock.
 *
 * <p>A refused guard stops the batch: the commits before it are done, and the rest is planned again
 * from fresh copies. So only the first open commit can be partly stored, commits finish in the
 * order of their revisions, and when {@link #run} returns each is either complete or gone without a
 * trace. If that cannot be achieved the member gives up its lease, and recovery decides.
 */
final class Committer {
  /** Each refusal means that somebody else made progress on the same document. */
  private static final int MAX_REFUSALS = 200;

  private final Writer writer;
  private final Branches branches;
  private final Splitter splitter;
  private final Rollback rollback;

  Committer(Writer writer, Branches branches, Splitter splitter) {
    this.writer = writer;
    this.branches = branches;
    this.splitter = splitter;
    rollback = new Rollback(writer);
  }

  void run(List<Commit> group) {
    Deque<Commit> open = new ArrayDeque<>(group);
    try {
      writer.publisher().makeRoom();
      group.forEach(Commit::start);
    } catch (RuntimeException e) {
      group.forEach(commit -> commit.fail(e));
      return;
    }
    try {
      while (!open.isEmpty()) {
        Batch batch = plan(open);
        if (!open.isEmpty()) {
          send(batch, open);
        }
      }
    } catch (RuntimeException | Error e) {
      writer.lease().lose("it could not settle a commit (" + e.getMessage() + ")", e);
      BundlorException unknown =
          new BundlorException(
              "The store failed during a commit, which is either kept whole or not at all. Restart"
                  + " the node store to see which. The cause: "
                  + e.getMessage(),
              e);
      group.stream().filter(commit -> !commit.isDone()).forEach(commit -> commit.fail(unknown));
      return;
    }
    splitter.splitUrgent();
  }

  /** Plans the open commits, and fails those that cannot go on. */
  private Batch plan(Deque<Commit> open) {
    Batch batch = new Batch(writer, branches);
    try {
      batch.fetchFor(open);
    } catch (RuntimeException e) {
      while (!open.isEmpty()) {
        abort(open.remove(), e);
      }
    }
    for (Iterator<Commit> commits = open.iterator(); commits.hasNext(); ) {
      Commit commit = commits.next();
      try {
        if (commit.refusals > MAX_REFUSALS) {
          throw new Conflict("Other members keep writing below " + commit.rootPath, null);
        }
        batch.add(commit);
      } catch (RuntimeException e) {
        commits.remove();
        abort(commit, e);
        if (commit.written > 0) {
          // The rollback has outdated the copies.
          return plan(open);
        }
      }
    }
    return batch;
  }

  private void abort(Commit commit, RuntimeException cause) {
    rollback.undoWritten(commit);
    commit.fail(cause);
  }

  private void send(Batch batch, Deque<Commit> open) {
    List<Batch.Step> steps = batch.steps();
    List<Write> writes = steps.stream().map(Batch.Step::write).toList();
    int applied;
    try {
      applied = writer.store().writeInOrder(Table.NODES, writes, DocumentStore.NO_DEADLINE);
    } catch (StoreException e) {
      settle(batch, open, e);
      return;
    }
    batch.cache(applied);
    for (Batch.Step step : steps.subList(0, applied)) {
      Commit commit = step.commit();
      splitter.consider(step);
      if (commit.written++ == commit.early.size()) {
        open.remove().succeed(commit.complete());
      }
    }
    if (applied < steps.size()) {
      Commit stopped = steps.get(applied).commit();
      stopped.refusals++;
      // One stale copy makes others likely, and each would cost a round trip of its own.
      DocumentCache documents = writer.reader().documents();
      steps.subList(applied, steps.size()).stream()
          .filter(step -> step.commit() == stopped)
          .forEach(step -> documents.invalidate(step.write().id()));
    }
  }

  /** Finds out how far a batch without an answer got, and keeps it from getting further. */
  private void settle(Batch batch, Deque<Commit> open, StoreException cause) {
    batch.uncache();
    while (!open.isEmpty() && rollback.decide(open.element())) {
      // A read beside the batch may have cached a document from before its write.
      batch.uncache();
      Commit commit = open.remove();
      commit.succeed(commit.complete());
    }
    if (!open.isEmpty()) {
      Commit stopped = open.remove();
      rollback.undoAndFence(stopped, batch.steps());
      stopped.fail(
          writer.store().isShared()
              ? new Conflict("The commit did not reach the store: " + cause.getMessage(), null)
              : cause);
    }
  }
}
