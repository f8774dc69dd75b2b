package org.bundlor.api.index;

import org.jspecify.annotations.Nullable;

/**
 * What a reindex did.
 *
 * @param checkpoint the one that was indexed; the job's own is released after an install
 * @param install null if the indexes were left in a folder
 */
public record ReindexReport(
    String checkpoint, BuildReport build, @Nullable InstallReport install) {}
