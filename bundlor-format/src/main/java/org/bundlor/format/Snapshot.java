package org.bundlor.format;

import java.util.Set;

/**
 * What a reader sees: the commits that {@code revisions} covers, and the commits of its own branch.
 */
public record Snapshot(RevisionVector revisions, Set<Revision> branch) {
  public Snapshot {
    branch = Set.copyOf(branch);
  }

  public static Snapshot of(RevisionVector revisions) {
    return new Snapshot(revisions, Set.of());
  }

  public boolean isOnBranch() {
    return !branch.isEmpty();
  }
}
