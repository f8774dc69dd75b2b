/**
 * Oak's document format as pure functions, specified in {@code docs/format.md}. Nothing here does
 * I/O: what needs another document asks a {@link org.bundlor.format.History}.
 */
@Export
@Version("0.1.0")
@NullMarked
package org.bundlor.format;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
