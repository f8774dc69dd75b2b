/** Garbage collection of revisions, the journal and binaries. */
@NullMarked
package org.bundlor.impl.gc;

import org.jspecify.annotations.NullMarked;
