/**
 * The back end that needs no server. Its directory holds {@code documents.mv}, an H2 MVStore file
 * with the same BSON documents that MongoDB would hold, and {@code blobs}, a file data store.
 */
@NullMarked
package org.bundlor.impl.embedded;

import org.jspecify.annotations.NullMarked;
