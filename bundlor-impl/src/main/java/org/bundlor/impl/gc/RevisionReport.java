package org.bundlor.impl.gc;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a collection removed, or in a dry run would have.
 *
 * @param horizon nothing younger was touched
 * @param heldBy the oldest checkpoint that kept something older, if one did
 * @param documents documents of removed nodes
 * @param splitDocuments documents of old revisions
 */
public record RevisionReport(
    Instant horizon,
    @Nullable String heldBy,
    long documents,
    long splitDocuments,
    long journalEntries,
    long expiredCheckpoints) {
  /** The report for people. */
  public String describe(boolean dryRun) {
    String counts =
        ("%s %d documents of removed nodes, %d of old revisions, %d journal entries and %d expired"
                + " checkpoints, sparing all since %s.")
            .formatted(
                dryRun ? "Would remove" : "Removed",
                documents,
                splitDocuments,
                journalEntries,
                expiredCheckpoints,
                horizon.truncatedTo(ChronoUnit.SECONDS));
    return heldBy == null ? counts : counts + " The checkpoint " + heldBy + " keeps older ones.";
  }
}
