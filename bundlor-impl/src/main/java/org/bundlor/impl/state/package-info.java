/** Oak's node states and builders on top of the cache. */
@NullMarked
package org.bundlor.impl.state;

import org.jspecify.annotations.NullMarked;
