/** Copies of documents, and what they resolve to, kept right for every revision up to the head. */
@NullMarked
package org.bundlor.impl.cache;

import org.jspecify.annotations.NullMarked;
