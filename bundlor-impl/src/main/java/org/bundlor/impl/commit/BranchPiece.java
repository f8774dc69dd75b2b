package org.bundlor.impl.commit;

import java.util.List;
import java.util.Objects;
import org.bundlor.api.store.Table;
import org.bundlor.format.Commits;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.JournalEntry;
import org.bundlor.format.Revision;
import org.bundlor.format.Write;
import org.bundlor.impl.journal.BranchCommit;
import org.bundlor.impl.journal.PackedPaths;
import org.bundlor.impl.journal.View;
import org.bundlor.impl.state.StoredState;

/**
 * A part of a large commit, stored but visible only on its branch. A conflict does not fail it: the
 * builder needs its content either way, and the merge replays it.
 */
final class BranchPiece extends Commit {
  private final Branches branches;
  private boolean mergeable;

  BranchPiece(Writer writer, Branches branches, View base, ChangeSet changes) {
    super(writer, base, changes, "/");
    this.branches = branches;
  }

  @Override
  void start() {
    super.start();
    mergeable = branches.isIntact(base);
    writer.store().write(Table.JOURNAL, JournalEntry.branch(revision(), changes.paths));
  }

  @Override
  void tie(Write write) {
    super.tie(write);
    write.setEntry(Fields.BRANCH_COMMITS, revision().toString(), "true");
  }

  @Override
  void seal(Write write, Document root) {
    sealWith(write, root, commitValue());
    write.setEntry(Fields.BRANCH_COMMITS, revision().toString(), "true");
  }

  @Override
  boolean competes() {
    return mergeable;
  }

  @Override
  void lose(Conflict conflict) {
    mergeable = false;
  }

  @Override
  StoredState complete() {
    BranchCommit stored =
        new BranchCommit(revision(), commitValue(), new PackedPaths(changes.ancestors));
    branches.add(stored, mergeable);
    return writer.reader().root(base.plus(stored));
  }

  private String commitValue() {
    List<BranchCommit> earlier = base.branch();
    Revision previous =
        earlier.isEmpty()
            ? Objects.requireNonNullElse(base.revisions().get(revision().clusterId()), revision())
            : earlier.get(earlier.size() - 1).revision();
    return Commits.unmerged(previous);
  }
}
