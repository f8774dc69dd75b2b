package org.bundlor.impl.commit;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.spi.commit.CommitHook;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.BundlorException;
import org.bundlor.api.bundling.BundlingRules;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.impl.cluster.Pause;
import org.bundlor.impl.cluster.Repositories;
import org.bundlor.impl.journal.View;
import org.bundlor.impl.state.PendingRoot;
import org.bundlor.impl.state.RootBuilder;
import org.bundlor.impl.state.StoredRoots;
import org.bundlor.impl.state.StoredState;
import org.jspecify.annotations.Nullable;

/**
 * Merges builders: rebase, hooks, commit, and all of it again after a conflict. Merges run side by
 * side; one that keeps losing gets a turn alone.
 */
public final class Merger {
  private static final int SHARED_ATTEMPTS = 2;
  private static final int MAX_ATTEMPTS = 20;
  private static final int MAX_ATTEMPTS_FOR_HOOK = 5;
  private static final Duration MAX_WAIT_FOR_WINNER = Duration.ofMinutes(1);
  private static final int MAX_WAITS_FOR_RECOVERY = 3;
  private static final int MAX_BACK_OFF_MILLIS = 1000;

  private final Writer writer;
  private final BundlingRules rules;
  private final Branches branches = new Branches();
  private final Splitter splitter;
  private final Persister persister;
  private final ReentrantReadWriteLock turns = new ReentrantReadWriteLock();

  public Merger(Writer writer, BundlingRules rules) {
    this.writer = writer;
    this.rules = rules;
    splitter = new Splitter(writer);
    CommitQueue queue = new CommitQueue(writer.head(), new Committer(writer, branches, splitter));
    persister = new Persister(writer, rules, branches, queue);
  }

  /** An equal root state that is stored on a branch. */
  public NodeState spill(NodeState root) {
    return persister.spill(root);
  }

  /** If it fails, the builder keeps its changes. */
  public NodeState merge(RootBuilder builder, CommitHook hook, CommitInfo info)
      throws CommitFailedException {
    try {
      for (int attempt = 1; ; attempt++) {
        try {
          StoredState merged = attempt(builder, hook, info, attempt > SHARED_ATTEMPTS);
          reset(builder, merged);
          return merged;
        } catch (Conflict conflict) {
          if (attempt == MAX_ATTEMPTS || !awaitTurn(conflict.winner(), attempt)) {
            throw conflict;
          }
        } catch (CommitFailedException refusal) {
          // As in Oak's document store, a hook can ask for another attempt by failing this way.
          if (!refusal.isOfType(CommitFailedException.MERGE)
              || attempt >= MAX_ATTEMPTS_FOR_HOOK
              || !awaitTurn(null, attempt)) {
            throw refusal;
          }
        }
      }
    } catch (Conflict e) {
      throw new CommitFailedException(
          CommitFailedException.MERGE, 1, e.getMessage() + ". Refresh and save again.", e);
    } catch (Limits.Refusal e) {
      throw new CommitFailedException(CommitFailedException.CONSTRAINT, 1, e.getMessage(), e);
    } catch (BundlorException e) {
      throw new CommitFailedException(CommitFailedException.OAK, 1, e.getMessage(), e);
    }
  }

  /**
   * Stores the nodes at these paths by the patterns that {@code layouts} chooses, in one commit
   * that changes no content. It tries once, from {@code base}, and returns the new root.
   *
   * @throws CommitFailedException of type {@code MERGE} if another commit won and is visible now,
   *     and of type {@code CONSTRAINT} if a document cannot be stored that way
   */
  public StoredState relayout(StoredState base, Set<String> roots, Layouts layouts, LaneMove lanes)
      throws CommitFailedException {
    try {
      writer.lease().check();
      return persister.relayout(base, roots, layouts, lanes);
    } catch (Conflict e) {
      // The winner's member may have crashed, and is then recovered when its lease ends.
      for (int waits = 1; !awaitTurn(e.winner(), SHARED_ATTEMPTS); waits++) {
        if (waits == MAX_WAITS_FOR_RECOVERY) {
          throw new BundlorException(e.getMessage() + ", and its member has not published it.", e);
        }
      }
      throw new CommitFailedException(CommitFailedException.MERGE, 1, e.getMessage(), e);
    } catch (Limits.Refusal e) {
      throw new CommitFailedException(CommitFailedException.CONSTRAINT, 1, e.getMessage(), e);
    }
  }

  public NodeState rebase(RootBuilder builder) {
    StoredState head = writer.head().root();
    NodeState rebased = rebased(builder, head);
    dropUnless(viewOf(builder.getNodeState()), rebased);
    builder.reset(head, rebased);
    return rebased;
  }

  /** Throws a builder's changes away, and puts it on {@code head}. */
  public void reset(RootBuilder builder, StoredState head) {
    if (builder.hasSpilled()) {
      dropUnless(viewOf(builder.getNodeState()), builder.getBaseState());
    }
    builder.reset(head);
  }

  /** The upkeep that goes before a publication. The caller holds the write lock. */
  public void tidy() {
    splitter.splitWaiting();
    branches.tidy(writer.reader().documents());
  }

  private StoredState attempt(RootBuilder builder, CommitHook hook, CommitInfo info, boolean alone)
      throws CommitFailedException {
    // A hook that merges another builder holds the shared lock, which cannot be upgraded.
    Lock turn = alone && turns.getReadHoldCount() == 0 ? turns.writeLock() : turns.readLock();
    NodeState state = null;
    turn.lock();
    try {
      writer.lease().check();
      StoredState head = writer.head().root();
      state = rebased(builder, head);
      state = hook.processCommit(head, PendingRoot.of(writer.reader(), state), info);
      rules.validate(head, state);
      return persister.commit(head, state, info);
    } finally {
      turn.unlock();
      // What the replay and the hooks spilled is merged by now, or never will be.
      StoredState stored = state == null ? null : StoredRoots.find(state);
      if (stored != null && stored.view().snapshot().isOnBranch()) {
        dropUnless(stored.view(), builder.getNodeState());
      }
    }
  }

  private NodeState rebased(RootBuilder builder, StoredState head) {
    NodeState base = builder.getBaseState();
    View baseView = base instanceof StoredState stored ? stored.view() : null;
    if (!builder.hasSpilled()) {
      NodeState state = builder.getNodeState();
      return head.view().equals(baseView) ? state : Rebase.replay(base, state, head);
    }
    StoredState spilled = persister.spill(builder.getNodeState());
    builder.reset(base, spilled);
    // Any commit up to the head that overlaps has left its mark by now. If none has, the stored
    // pieces are as right on the head as they were on the base.
    if (baseView != null
        && baseView.branch().isEmpty()
        && branches.canMerge(spilled.view(), Repositories.root(writer.store()))) {
      return writer.reader().root(spilled.view().movedTo(head.view().revisions()));
    }
    return Rebase.replay(base, spilled, head);
  }

  /** Drops the branch commits of a view that {@code kept} does not rest on. */
  private void dropUnless(View view, NodeState kept) {
    branches.drop(view.branchBeyond(viewOf(kept)));
  }

  private static View viewOf(NodeState state) {
    return StoredRoots.under(state).view();
  }

  /** Waits until another attempt has a chance. False if the winner does not become visible. */
  private boolean awaitTurn(@Nullable Revision winner, int attempt) {
    if (winner == null) {
      // Two members may have stopped each other; at random, one goes first.
      int longest = Math.min(MAX_BACK_OFF_MILLIS, 1 << (attempt + 1));
      Pause.millis(ThreadLocalRandom.current().nextInt(longest));
      return true;
    }
    try {
      return writer.head().await(RevisionVector.EMPTY.advance(winner), MAX_WAIT_FOR_WINNER);
    } catch (InterruptedException e) {
      throw Pause.interrupted(e);
    }
  }
}
