/** The export job, and the source that it downloads documents from. */
@Export
@Version("0.1.0")
@NullMarked
package org.bundlor.api.export;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
