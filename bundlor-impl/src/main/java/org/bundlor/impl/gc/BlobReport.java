package org.bundlor.impl.gc;

import java.time.Instant;
import java.util.List;

/**
 * What a collection of binaries removed, or in a dry run would have.
 *
 * @param horizon no binary that was stored later was touched
 * @param removed files of a data store, or blocks of MongoDB's {@code blobs} collection
 * @param awaited the repositories that share the data store and have not listed their binaries.
 *     While there is one, nothing is removed.
 */
public record BlobReport(Instant horizon, long removed, List<String> awaited) {}
