/** Turns raw documents into the lines of the nodes that they hold at a checkpoint. */
@NullMarked
package org.bundlor.pipeline.transform;

import org.jspecify.annotations.NullMarked;
