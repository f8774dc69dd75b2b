/** The command line: each command translates its arguments for the plain classes. */
@NullMarked
package org.bundlor.launcher;

import org.jspecify.annotations.NullMarked;
