/** An external sort of lines. Its runs have the format of the flat file itself. */
@NullMarked
package org.bundlor.pipeline.sort;

import org.jspecify.annotations.NullMarked;
