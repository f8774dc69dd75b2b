package org.bundlor.impl.gc;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * What a collection of binaries removed, or in a dry run would have.
 *
 * @param horizon no binary that was stored later was touched
 * @param removed files of a data store, or blocks of MongoDB's {@code blobs} collection
 * @param awaited the repositories that share the data store and have not listed their binaries.
 *     While there is one, nothing is removed.
 */
public record BlobReport(Instant horizon, long removed, List<String> awaited) {
  /** The report for people. */
  public String describe(boolean dryRun) {
    String verb = dryRun ? "Would remove" : "Removed";
    if (awaited.isEmpty()) {
      return "%s %d unused binaries or blocks of them, sparing all stored since %s."
          .formatted(verb, removed, horizon.truncatedTo(ChronoUnit.SECONDS));
    }
    return ("%s no binaries: the data store is shared with the repositories %s, which have not"
            + " listed theirs. Collect binaries in each of them too; the last one removes what"
            + " none uses.")
        .formatted(verb, String.join(", ", awaited));
  }
}
