/** Servers, faults and content that tests and benchmarks share. Depends on no Bundlor module. */
@NullMarked
package org.bundlor.testing;

import org.jspecify.annotations.NullMarked;
