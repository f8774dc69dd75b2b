/** Oak's own export, as the oracle of tests and the peer of benchmarks. */
@NullMarked
package org.bundlor.peer;

import org.jspecify.annotations.NullMarked;
