package org.bundlor.impl.journal;

import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.format.Snapshot;
import org.jspecify.annotations.Nullable;

/** One state of the whole repository: a head, and the commits of a branch on top of it. */
public final class View {
  /** Names a view without keeping it alive. A branch is told by its last commit. */
  private record Key(RevisionVector revisions, @Nullable Revision tip) {}

  private final Snapshot snapshot;
  private final List<BranchCommit> branch;

  /** Soft, because the application decides how long a view lives. Null until it is compared. */
  private volatile @Nullable SoftReference<Map<Key, Changes>> compared;

  private View(RevisionVector revisions, List<BranchCommit> branch) {
    this.branch = branch;
    snapshot =
        branch.isEmpty()
            ? Snapshot.of(revisions)
            : new Snapshot(
                revisions, branch.stream().map(BranchCommit::revision).collect(Collectors.toSet()));
  }

  public static View of(RevisionVector revisions) {
    return new View(revisions, List.of());
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  public RevisionVector revisions() {
    return snapshot.revisions();
  }

  /** Oldest first. */
  public List<BranchCommit> branch() {
    return branch;
  }

  public View plus(BranchCommit commit) {
    return new View(revisions(), Stream.concat(branch.stream(), Stream.of(commit)).toList());
  }

  /** The same branch on top of another head. */
  public View movedTo(RevisionVector revisions) {
    return new View(revisions, branch);
  }

  /** The commits of this branch that the other view does not have. */
  public List<BranchCommit> branchBeyond(View other) {
    return branch.stream().filter(c -> !other.snapshot.branch().contains(c.revision())).toList();
  }

  /** Gathers once for each earlier view, but for threads that ask at the same time. */
  Changes changesSince(View earlier, BiFunction<View, View, Changes> gather) {
    SoftReference<Map<Key, Changes>> reference = compared;
    Map<Key, Changes> known = reference == null ? null : reference.get();
    if (known == null) {
      known = new ConcurrentHashMap<>(2);
      compared = new SoftReference<>(known);
    }
    Key key = earlier.key();
    Changes changes = known.get(key);
    if (changes == null) {
      changes = gather.apply(earlier, this);
      known.put(key, changes);
    }
    return changes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other == this || (other instanceof View view && snapshot.equals(view.snapshot));
  }

  @Override
  public int hashCode() {
    return key().hashCode();
  }

  private Key key() {
    return new Key(revisions(), branch.isEmpty() ? null : branch.get(branch.size() - 1).revision());
  }
}
