/** Which paths changed between two states. */
@NullMarked
package org.bundlor.impl.journal;

import org.jspecify.annotations.NullMarked;
