/** The reindex job, which runs the exporter, the prefetcher and the indexer in turn. */
@NullMarked
package org.bundlor.pipeline.reindex;

import org.jspecify.annotations.NullMarked;
