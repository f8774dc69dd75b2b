package org.bundlor.impl.commit;

import java.util.concurrent.atomic.AtomicReference;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.bundling.BundlingRules;
import org.bundlor.api.bundling.RuleSet;
import org.bundlor.impl.journal.View;
import org.bundlor.impl.state.StoredRoots;
import org.bundlor.impl.state.StoredState;

/** Stores a root state: in one commit if it fits in memory, else piece by piece on a branch. */
final class Persister {
  private static final int MAX_PIECE_ATTEMPTS = 10;

  private final Writer writer;
  private final BundlingRules rules;
  private final Branches branches;
  private final CommitQueue queue;

  Persister(Writer writer, BundlingRules rules, Branches branches, CommitQueue queue) {
    this.writer = writer;
    this.rules = rules;
    this.branches = branches;
    this.queue = queue;
  }

  /** An equal state that is stored on a branch, and so takes no heap. */
  StoredState spill(NodeState state) {
    StoredState base = StoredRoots.under(state);
    AtomicReference<View> view = new AtomicReference<>(base.view());
    try {
      addPiece(view, collect(base, state, view));
      return writer.reader().root(view.get());
    } catch (RuntimeException e) {
      branches.drop(view.get().branchBeyond(base.view()));
      throw e;
    }
  }

  /**
   * Commits the difference between {@code head} and {@code state}.
   *
   * @throws Conflict if a commit that {@code head} does not include overlaps with it
   */
  StoredState commit(StoredState head, NodeState state, CommitInfo info) {
    StoredState under = StoredRoots.find(state);
    boolean continuesBranch =
        under != null
            && under.isRootOf(writer.reader())
            && under.view().revisions().equals(head.view().revisions());
    StoredState base = under != null && continuesBranch ? under : head;
    AtomicReference<View> view = new AtomicReference<>(base.view());
    try {
      ChangeSet rest = collect(base, state, view);
      if (view.get().branch().isEmpty()) {
        return rest.isEmpty()
            ? head
            : queue.submit(new TrunkCommit(writer, view.get(), rest, info));
      }
      addPiece(view, rest);
      return queue.submit(new BranchMerge(writer, branches, view.get(), info));
    } catch (RuntimeException e) {
      branches.drop(
          e instanceof Conflict ? view.get().branch() : view.get().branchBeyond(base.view()));
      throw e;
    }
  }

  private ChangeSet collect(StoredState base, NodeState state, AtomicReference<View> view) {
    boolean onBranch = base.view().snapshot().isOnBranch();
    RuleSet inForce =
        rules.rulesAt(onBranch ? writer.reader().root(View.of(base.view().revisions())) : base);
    return new ChangeCollector(writer.reader(), base, inForce, full -> addPiece(view, full))
        .collect(state);
  }

  private void addPiece(AtomicReference<View> view, ChangeSet changes) {
    for (int attempt = 1; !changes.isEmpty(); attempt++) {
      try {
        view.set(queue.submit(new BranchPiece(writer, branches, view.get(), changes)).view());
        return;
      } catch (Conflict stopped) {
        if (attempt == MAX_PIECE_ATTEMPTS) {
          throw stopped;
        }
      }
    }
  }
}
