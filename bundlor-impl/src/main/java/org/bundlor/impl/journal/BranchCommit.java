package org.bundlor.impl.journal;

import java.time.Duration;
import org.bundlor.format.JournalEntry;
import org.bundlor.format.Revision;

/**
 * A stored piece of a commit that was too large for memory.
 *
 * @param commitValue what the root's {@code _revisions} says of it until it is merged
 * @param ancestors the documents, other than the root, that it changed only by changing descendants
 */
public record BranchCommit(Revision revision, String commitValue, PackedPaths ancestors) {
  /** Oak's limit too: the journal entries of older branches may have been collected. */
  public static final Duration MAX_AGE = Duration.ofHours(12);

  public String journalId() {
    return JournalEntry.branchId(revision);
  }
}
