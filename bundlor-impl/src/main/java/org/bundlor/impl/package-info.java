/**
 * The node store's facade. The packages below do the work; {@code docs/architecture.md} maps them.
 */
@NullMarked
package org.bundlor.impl;

import org.jspecify.annotations.NullMarked;
