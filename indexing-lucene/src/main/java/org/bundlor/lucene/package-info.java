/** Builds Oak's Lucene indexes from a flat file with Oak's own index code, and installs them. */
@NullMarked
package org.bundlor.lucene;

import org.jspecify.annotations.NullMarked;
