/** Fetches binaries from any of Oak's blob stores into a local cache, ahead of the indexer. */
@NullMarked
package org.bundlor.prefetch;

import org.jspecify.annotations.NullMarked;
