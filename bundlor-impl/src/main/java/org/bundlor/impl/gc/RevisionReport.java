package org.bundlor.impl.gc;

import java.time.Instant;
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
    long expiredCheckpoints) {}
