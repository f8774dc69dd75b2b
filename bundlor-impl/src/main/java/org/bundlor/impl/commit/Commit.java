package org.bundlor.impl.commit;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.Revision;
import org.bundlor.format.Write;
import org.bundlor.impl.journal.View;
import org.bundlor.impl.state.StoredState;
import org.jspecify.annotations.Nullable;

/**
 * One run of the commit protocol: guarded changes to documents, and then the commit point, a single
 * write to the commit root. The three kinds differ in what that write says.
 */
abstract sealed class Commit permits TrunkCommit, BranchPiece, BranchMerge {
  final Writer writer;
  final View base;
  final ChangeSet changes;
  final String rootPath;

  /** The changes that come before the commit point. */
  final List<DocumentChange> early;

  /** The commit root's own change, which is written with the commit point. */
  final @Nullable DocumentChange rootChange;

  /** The positions of the early changes that are stored. */
  final BitSet written = new BitSet();

  /** Whether the commit point is stored. */
  boolean reached;

  int refusals;

  private @Nullable Revision revision;
  private volatile @Nullable StoredState result;
  private volatile @Nullable RuntimeException failure;

  Commit(Writer writer, View base, ChangeSet changes, String rootPath) {
    this.writer = writer;
    this.base = base;
    this.changes = changes;
    this.rootPath = rootPath;
    List<DocumentChange> all = changes.documents;
    boolean changesRoot = !all.isEmpty() && all.get(all.size() - 1).path().equals(rootPath);
    early = changesRoot ? all.subList(0, all.size() - 1) : all;
    rootChange = changesRoot ? all.get(all.size() - 1) : null;
  }

  /** Takes a revision, under the write lock. */
  void start() {
    revision = writer.clock().next();
  }

  final Revision revision() {
    return Objects.requireNonNull(revision);
  }

  /** The position of the first early change from here on that is not stored, or their number. */
  final int nextUnwritten(int from) {
    return written.nextClearBit(from);
  }

  /** Ties an early change to this commit. */
  void tie(Write write) {
    write.setEntry(
        Fields.COMMIT_ROOT, revision().toString(), Integer.toString(Ids.depth(rootPath)));
  }

  /**
   * Makes a write to the commit root the commit point.
   *
   * @throws Conflict if the copy shows that a rival has stopped this commit
   */
  abstract void seal(Write write, Document root);

  /** The revision whose entry on the commit root tells the outcome. */
  Revision decidingRevision() {
    return revision();
  }

  /** Whether that entry's value shows that the commit point was written. */
  boolean isReachedAt(@Nullable String commitValue) {
    return commitValue != null;
  }

  /** Whether overlaps with other commits still matter. */
  boolean competes() {
    return true;
  }

  /** Reacts to an overlap with a commit that has won. */
  void lose(Conflict conflict) {
    throw conflict;
  }

  /** Makes the stored commit count in this process, and returns the root that it leads to. */
  abstract StoredState complete();

  /** The commit point of a new revision, which a collision marker prevents. */
  final void sealWith(Write write, Document root, String commitValue) {
    String key = revision().toString();
    if (root.hasEntry(Fields.COLLISIONS, key)) {
      throw new Conflict("Another member's commit overlapped below " + rootPath, null);
    }
    // A guard on the count holds off a marker too, and each guard costs the server time.
    if (write.guards().isEmpty()) {
      write.ifEntry(Fields.COLLISIONS, key, null);
    }
    write.setEntry(Fields.REVISIONS, key, commitValue);
  }

  final void succeed(StoredState root) {
    result = root;
  }

  final void fail(RuntimeException cause) {
    failure = cause;
  }

  final boolean isDone() {
    return result != null || failure != null;
  }

  final StoredState result() {
    RuntimeException cause = failure;
    if (cause != null) {
      throw cause;
    }
    return Objects.requireNonNull(result);
  }
}
