/** The main job on sample content, using nothing but published services. */
@NullMarked
package org.bundlor.demo;

import org.jspecify.annotations.NullMarked;
