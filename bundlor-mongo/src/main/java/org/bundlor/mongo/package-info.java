/** The MongoDB back end: documents and binaries, stored as Oak stores them. */
@NullMarked
package org.bundlor.mongo;

import org.jspecify.annotations.NullMarked;
