/** The consistency check of a stored repository. */
@NullMarked
package org.bundlor.impl.check;

import org.jspecify.annotations.NullMarked;
