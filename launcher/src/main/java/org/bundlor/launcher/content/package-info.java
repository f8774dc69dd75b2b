/** JCR on the plain class path, for the commands that need no container. */
@NullMarked
package org.bundlor.launcher.content;

import org.jspecify.annotations.NullMarked;
