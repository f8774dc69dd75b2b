/** A finished export: every node of a checkpoint, one a line, in depth-first order. */
@Export
@Version("0.1.0")
@NullMarked
package org.bundlor.api.flatfile;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
