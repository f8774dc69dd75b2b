/** The Felix distribution, and the container that runs it. */
@NullMarked
package org.bundlor.launcher.felix;

import org.jspecify.annotations.NullMarked;
