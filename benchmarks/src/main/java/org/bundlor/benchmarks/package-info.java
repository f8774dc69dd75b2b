/** Bundlor beside Oak. scripts/bench runs it, and docs/performance.md holds the figures. */
@NullMarked
package org.bundlor.benchmarks;

import org.jspecify.annotations.NullMarked;
