/** Fetching binaries ahead of the indexer. */
@Export
@Version("0.1.0")
@NullMarked
package org.bundlor.api.prefetch;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
