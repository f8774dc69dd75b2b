package org.bundlor.impl.commit;

import java.util.List;
import java.util.function.Consumer;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.bundlor.format.Commits;
import org.bundlor.format.Document;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.format.Write;
import org.bundlor.impl.journal.View;
import org.bundlor.impl.state.StoredState;

/** An ordinary commit, visible from its commit point on. */
final class TrunkCommit extends Commit {
  private final CommitInfo info;
  private final Consumer<Revision> onStart;

  TrunkCommit(
      Writer writer, View base, ChangeSet changes, CommitInfo info, Consumer<Revision> onStart) {
    super(writer, base, changes, changes.commitRoot);
    this.info = info;
    this.onStart = onStart;
  }

  @Override
  void start() {
    super.start();
    onStart.accept(revision());
  }

  @Override
  void seal(Write write, Document root) {
    sealWith(write, root, Commits.COMMITTED);
  }

  @Override
  StoredState complete() {
    RevisionVector head = writer.head().revisions();
    writer.publisher().committed(changes.paths, changes.journalBytes, changes.ancestors);
    writer.reader().changes().record(head, revision(), changes.paths, List.of());
    return writer.head().advance(head.advance(revision()), info);
  }
}
