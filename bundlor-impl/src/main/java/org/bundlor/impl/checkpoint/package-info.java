/** Checkpoints in the settings collection. */
@NullMarked
package org.bundlor.impl.checkpoint;

import org.jspecify.annotations.NullMarked;
