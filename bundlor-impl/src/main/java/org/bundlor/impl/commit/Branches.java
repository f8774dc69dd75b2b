package org.bundlor.impl.commit;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.Revision;
import org.bundlor.format.Write;
import org.bundlor.impl.cache.DocumentCache;
import org.bundlor.impl.journal.BranchCommit;
import org.bundlor.impl.journal.View;

/**
 * Which of this member's branch commits can still be merged. One that cannot stays readable for as
 * long as any state rests on it, so that its changes can be replayed on a newer head.
 */
final class Branches {
  private final Set<Revision> mergeable = ConcurrentHashMap.newKeySet();
  private final Set<Revision> dropped = ConcurrentHashMap.newKeySet();
  private final Map<Revision, WeakReference<BranchCommit>> readable = new ConcurrentHashMap<>();

  void add(BranchCommit commit, boolean canMerge) {
    readable.put(commit.revision(), new WeakReference<>(commit));
    (canMerge ? mergeable : dropped).add(commit.revision());
  }

  void drop(Revision commit) {
    if (mergeable.remove(commit)) {
      dropped.add(commit);
    }
  }

  void drop(Collection<BranchCommit> commits) {
    commits.forEach(commit -> drop(commit.revision()));
  }

  /** Drops commits that no caller has been shown, so that nobody reads them again. */
  void discard(Collection<BranchCommit> commits) {
    drop(commits);
    commits.forEach(commit -> readable.remove(commit.revision()));
  }

  void merged(Collection<BranchCommit> commits) {
    for (BranchCommit commit : commits) {
      mergeable.remove(commit.revision());
      dropped.remove(commit.revision());
      readable.remove(commit.revision());
    }
  }

  /** Whether a state of this process may still rest on an unmerged commit. */
  boolean isReadable(Revision commit) {
    WeakReference<BranchCommit> held = readable.get(commit);
    return held != null && !held.refersTo(null);
  }

  /** Whether no commit of this member has overlapped with the branch. */
  boolean isIntact(View view) {
    return view.branch().stream().allMatch(c -> mergeable.contains(c.revision()));
  }

  /** Whether no commit of any member has, going by a copy of the root. */
  boolean canMerge(View view, Document root) {
    return isIntact(view)
        && root.revisions(Fields.COLLISIONS).stream().noneMatch(view.snapshot().branch()::contains);
  }

  /**
   * Takes what will never be merged out of the root's commit entries. The mark in {@code _bc} stays
   * for {@link DeadEntries}, as in any document. The caller holds the write lock.
   */
  void tidy(DocumentCache documents) {
    readable.values().removeIf(held -> held.refersTo(null));
    long oldest = System.currentTimeMillis() - BranchCommit.MAX_AGE.toMillis();
    mergeable.stream().filter(c -> c.timestamp() < oldest || !isReadable(c)).forEach(this::drop);
    List<Revision> gone = new ArrayList<>(dropped);
    if (!gone.isEmpty()) {
      Write tidy = Write.update(Ids.ROOT);
      for (Revision commit : gone) {
        String key = commit.toString();
        tidy.unsetEntry(Fields.REVISIONS, key).unsetEntry(Fields.COLLISIONS, key);
      }
      documents.update(List.of(tidy));
      gone.forEach(dropped::remove);
    }
  }
}
