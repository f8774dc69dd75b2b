/** Gets the terms of numbers and whole values into a Lucene segment with less work. */
@NullMarked
package org.bundlor.lucene.terms;

import org.jspecify.annotations.NullMarked;
