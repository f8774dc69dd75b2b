/** Each command of the launcher as a whole process, on a small input and on a large one. */
@NullMarked
package org.bundlor.benchmarks.commands;

import org.jspecify.annotations.NullMarked;
