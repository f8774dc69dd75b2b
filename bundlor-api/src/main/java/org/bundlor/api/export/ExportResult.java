package org.bundlor.api.export;

import org.bundlor.api.flatfile.FlatFile;

/**
 * A finished export, and what this run did for it.
 *
 * @param sideNodes how many nodes went to the side file, which Oak does not read
 * @param documents how many documents this run downloaded, without lookups
 * @param resumedPartitions how many partitions an earlier, interrupted run had finished
 */
public record ExportResult(FlatFile file, long sideNodes, long documents, int resumedPartitions) {}
