/** Writes, reads and verifies the files of an export. docs/export.md specifies them. */
@NullMarked
package org.bundlor.pipeline.flatfile;

import org.jspecify.annotations.NullMarked;
