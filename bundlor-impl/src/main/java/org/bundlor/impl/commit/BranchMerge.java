package org.bundlor.impl.commit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.bundlor.format.ChangeTree;
import org.bundlor.format.Commits;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.format.Write;
import org.bundlor.impl.journal.BranchCommit;
import org.bundlor.impl.journal.View;
import org.bundlor.impl.state.StoredState;
import org.jspecify.annotations.Nullable;

/** Makes all pieces of a branch visible, with one write to the root. */
final class BranchMerge extends Commit {
  private final Branches branches;
  private final CommitInfo info;
  private final Consumer<Revision> onStart;

  /** Oak expects each piece to have a merge revision of its own, in the same order. */
  private final List<Revision> mergeRevisions = new ArrayList<>();

  BranchMerge(
      Writer writer, Branches branches, View branch, CommitInfo info, Consumer<Revision> onStart) {
    super(writer, branch, new ChangeSet(), "/");
    this.branches = branches;
    this.info = info;
    this.onStart = onStart;
  }

  @Override
  void start() {
    while (mergeRevisions.size() < base.branch().size()) {
      super.start();
      mergeRevisions.add(revision());
    }
    onStart.accept(revision());
  }

  @Override
  void seal(Write write, Document root) {
    if (!branches.canMerge(base, root)) {
      throw new Conflict("Another commit overlapped with this large one", null);
    }
    for (int i = 0; i < mergeRevisions.size(); i++) {
      BranchCommit piece = base.branch().get(i);
      String key = piece.revision().toString();
      write
          .ifEntry(Fields.COLLISIONS, key, null)
          .ifEntry(Fields.REVISIONS, key, piece.commitValue())
          .setEntry(Fields.REVISIONS, key, Commits.merged(mergeRevisions.get(i)));
    }
  }

  @Override
  Revision decidingRevision() {
    return base.branch().get(0).revision();
  }

  @Override
  boolean isReachedAt(@Nullable String commitValue) {
    return Commits.committedAt(decidingRevision(), commitValue) != null;
  }

  @Override
  StoredState complete() {
    RevisionVector head = writer.head().revisions();
    branches.merged(base.branch());
    writer.publisher().merged(base.branch());
    writer.reader().changes().record(head, revision(), new ChangeTree(), base.branch());
    return writer.head().advance(head.advance(revision()), info);
  }
}
