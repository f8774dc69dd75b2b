/** Being one member among several: lease, publication, following the others, recovery. */
@NullMarked
package org.bundlor.impl.cluster;

import org.jspecify.annotations.NullMarked;
