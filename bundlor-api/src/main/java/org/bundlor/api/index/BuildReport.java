package org.bundlor.api.index;

import java.util.Map;
import org.bundlor.api.prefetch.PrefetchReport;
import org.jspecify.annotations.Nullable;

/**
 * What was built.
 *
 * @param nodes the nodes of the flat file
 * @param documents the number of documents in each index, by its path
 * @param prefetch null if there was no prefetcher
 */
public record BuildReport(
    long nodes,
    Map<String, Long> documents,
    Omissions omissions,
    @Nullable PrefetchReport prefetch) {}
