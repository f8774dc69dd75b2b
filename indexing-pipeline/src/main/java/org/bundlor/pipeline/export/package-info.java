/** The export job: it plans partitions, turns each into sorted runs, and merges them. */
@NullMarked
package org.bundlor.pipeline.export;

import org.jspecify.annotations.NullMarked;
