/** A document source over any document store, for stores without a downloader of their own. */
@NullMarked
package org.bundlor.pipeline.source;

import org.jspecify.annotations.NullMarked;
