/** The seam between the node store and its back ends. */
@Export
@Version("0.1.0")
@NullMarked
package org.bundlor.api.store;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
