package org.bundlor.impl.commit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.bundlor.api.BundlorException;
import org.bundlor.impl.cluster.Publisher;
import org.bundlor.impl.state.Head;
import org.bundlor.impl.state.StoredState;

/**
 * Lets concurrent commits share a write. Whoever finds no write under way leads the next one, and
 * takes along the commits that have queued up meanwhile.
 */
final class CommitQueue {
  private final Head head;
  private final Committer committer;
  private final Lock lock = new ReentrantLock();
  private final Condition groupDone = lock.newCondition();
  private final Deque<Commit> waiting = new ArrayDeque<>();
  private boolean led;

  CommitQueue(Head head, Committer committer) {
    this.head = head;
    this.committer = committer;
  }

  /** Returns the root that the commit leads to, or throws why it failed. */
  StoredState submit(Commit commit) {
    head.refuseInsideObserver("commit");
    // The leader's interrupt would break off the write for the whole group.
    boolean interrupted = Thread.interrupted();
    lock.lock();
    try {
      waiting.add(commit);
      while (!commit.isDone()) {
        if (led) {
          groupDone.awaitUninterruptibly();
        } else {
          lead();
        }
      }
    } finally {
      lock.unlock();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    return commit.result();
  }

  private void lead() {
    led = true;
    lock.unlock();
    try {
      head.runLocked(() -> run(nextGroup()));
    } finally {
      lock.lock();
      led = false;
      groupDone.signalAll();
    }
  }

  private void run(List<Commit> group) {
    try {
      committer.run(group);
    } finally {
      group.stream()
          .filter(commit -> !commit.isDone())
          .forEach(commit -> commit.fail(new BundlorException("The commit was never started")));
    }
  }

  /** Branch commits go alone: what they do to each other's state is settled only at their end. */
  private List<Commit> nextGroup() {
    lock.lock();
    try {
      List<Commit> group = new ArrayList<>(List.of(waiting.remove()));
      long journalBytes = group.get(0).changes.journalBytes;
      while (group.get(0) instanceof TrunkCommit
          && waiting.peek() instanceof TrunkCommit next
          && (journalBytes += next.changes.journalBytes) < Publisher.MAX_JOURNAL_BYTES) {
        group.add(waiting.remove());
      }
      return group;
    } finally {
      lock.unlock();
    }
  }
}
