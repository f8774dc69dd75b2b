/** The seam between the node store and the sources of bundling rules. */
@Export
@Version("0.1.0")
@NullMarked
package org.bundlor.api.bundling;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
