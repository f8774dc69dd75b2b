package org.bundlor.impl.commit;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.bundlor.api.BundlorException;
import org.bundlor.api.store.StoreException;

/**
 * Writes a group of commits, under the write lock, in as few batches as the store allows.
 *
 * <p>Where order is cheap, one ordered batch holds them all, and a refused guard stops it.
 * Elsewhere a batch is unordered: one stores the early changes, the next the commit points, and a
 * refused guard holds up only the commits that write that document. Either way the rest is planned
 * again from fresh copies.
 *
 * <p>Commits become visible in the order of their revisions, and when {@link #run} returns each is
 * either complete or gone without a trace. If that cannot be achieved the member gives up its
 * lease, and recovery decides.
 */
final class Committer {
  /** Each refusal means that somebody else made progress on the same document. */
  private static final int MAX_REFUSALS = 200;

  /** From this many documents on, writing them side by side saves more than a round trip. */
  private static final int WORTH_A_ROUND_TRIP = 200;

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
      boolean ordered = goesInOrder(group);
      while (!open.isEmpty()) {
        Batch batch = plan(open, ordered);
        if (!open.isEmpty()) {
          send(batch, open, ordered);
        }
        completeReached(group);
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

  /** Where order is possible, it is given up if that costs no second round trip, or repays it. */
  private boolean goesInOrder(List<Commit> group) {
    int early = group.stream().mapToInt(commit -> commit.early.size()).sum();
    return switch (writer.store().topology()) {
      case SERIAL -> true;
      case PARALLEL -> early == 0 ? group.size() == 1 : early < WORTH_A_ROUND_TRIP;
      case SHARDED -> false;
    };
  }

  /** The head must not pass a commit that is still open: its changes would count as committed. */
  private static void completeReached(List<Commit> group) {
    for (Commit commit : group) {
      if (!commit.isDone()) {
        if (!commit.reached) {
          return;
        }
        commit.succeed(commit.complete());
      }
    }
  }

  /** Plans the open commits, and fails those that cannot go on. */
  private Batch plan(Deque<Commit> open, boolean ordered) {
    Batch batch = new Batch(writer, branches, ordered);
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
        if (!commit.written.isEmpty()) {
          // The rollback has outdated the copies.
          return plan(open, ordered);
        }
      }
    }
    return batch;
  }

  private void abort(Commit commit, RuntimeException cause) {
    rollback.undoWritten(commit);
    commit.fail(cause);
  }

  private void send(Batch batch, Deque<Commit> open, boolean ordered) {
    List<Batch.Step> applied;
    try {
      applied = batch.send();
    } catch (StoreException e) {
      settle(batch, open, ordered, e);
      return;
    }
    for (Batch.Step step : applied) {
      splitter.consider(step);
      if (step.isCommitPoint()) {
        step.commit().reached = true;
      } else {
        step.commit().written.set(step.position());
      }
    }
    open.removeIf(commit -> commit.reached);
  }

  /** Finds out how far a batch without an answer got, and keeps it from getting further. */
  private void settle(Batch batch, Deque<Commit> open, boolean ordered, StoreException cause) {
    batch.uncache();
    while (!open.isEmpty()) {
      Commit commit = open.remove();
      commit.reached = batch.holdsCommitPointOf(commit) && rollback.decide(commit);
      if (commit.reached) {
        // A read beside the batch may have cached a document from before its write.
        batch.uncache();
        continue;
      }
      rollback.undoAndFence(commit, batch.steps());
      commit.fail(
          writer.store().isShared()
              ? new Conflict("The commit did not reach the store: " + cause.getMessage(), null)
              : cause);
      if (ordered) {
        // The batch cannot have got past this commit, so the later ones simply start again.
        return;
      }
    }
  }
}
