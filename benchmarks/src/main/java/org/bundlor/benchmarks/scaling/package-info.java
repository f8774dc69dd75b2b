/** What each stage of an export and a reindex costs as the repository grows. */
@NullMarked
package org.bundlor.benchmarks.scaling;

import org.jspecify.annotations.NullMarked;
