package org.bundlor.impl.commit;

import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.bundling.BundlingRules;
import org.bundlor.api.bundling.RuleSet;
import org.bundlor.format.Revision;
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
    Run run = new Run(StoredRoots.under(state));
    try {
      run.addPiece(run.collect(state));
      return writer.reader().root(run.view);
    } catch (RuntimeException e) {
      run.discardPieces();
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
    Run run = new Run(under != null && continuesBranch ? under : head);
    return commit(run, () -> run.collect(state), head, info, revision -> {});
  }

  /** Commits new patterns for some nodes of {@code head}, with the same content. */
  StoredState relayout(StoredState head, Set<String> roots, Layouts layouts, LaneMove lanes) {
    Run run = new Run(head);
    Relayout relayout = new Relayout(writer.reader(), head, roots, layouts, lanes, run::addPiece);
    return commit(run, relayout::collect, head, CommitInfo.EMPTY, lanes.storeCheckpoints());
  }

  /** Tells {@code onStart} the revision from which the commit will be visible. */
  private StoredState commit(
      Run run,
      Supplier<ChangeSet> walk,
      StoredState head,
      CommitInfo info,
      Consumer<Revision> onStart) {
    try {
      ChangeSet rest = walk.get();
      if (run.view.branch().isEmpty()) {
        return rest.isEmpty()
            ? head
            : queue.submit(new TrunkCommit(writer, run.view, rest, info, onStart));
      }
      run.addPiece(rest);
      return queue.submit(new BranchMerge(writer, branches, run.view, info, onStart));
    } catch (RuntimeException e) {
      if (e instanceof Conflict) {
        branches.drop(run.view.branch());
      }
      run.discardPieces();
      throw e;
    }
  }

  /** One walk over a difference, and the branch that grows from it. */
  private final class Run {
    private final StoredState base;
    private View view;

    Run(StoredState base) {
      this.base = base;
      view = base.view();
    }

    /** Returns the changes that are left once the full sets have become pieces. */
    ChangeSet collect(NodeState state) {
      boolean onBranch = base.view().snapshot().isOnBranch();
      RuleSet inForce =
          rules.rulesAt(onBranch ? writer.reader().root(View.of(base.view().revisions())) : base);
      return new ChangeCollector(writer.reader(), base, inForce, this::addPiece).collect(state);
    }

    void addPiece(ChangeSet changes) {
      for (int attempt = 1; !changes.isEmpty(); attempt++) {
        try {
          view = queue.submit(new BranchPiece(writer, branches, view, changes)).view();
          return;
        } catch (Conflict stopped) {
          if (attempt == MAX_PIECE_ATTEMPTS) {
            throw stopped;
          }
        }
      }
    }

    void discardPieces() {
      branches.discard(view.branchBeyond(base.view()));
    }
  }
}
