/**
 * The export as a Spark job. One stage turns each partition into lines, Spark sorts them into
 * ranges of paths, a second stage writes each range as frames, and the driver joins the ranges.
 */
@NullMarked
package org.bundlor.spark;

import org.jspecify.annotations.NullMarked;
