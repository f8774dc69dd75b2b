/** Index definitions, the indexer, and the job that rebuilds indexes. */
@Export
@Version("0.1.0")
@NullMarked
package org.bundlor.api.index;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
