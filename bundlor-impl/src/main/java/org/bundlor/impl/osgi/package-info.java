/** The node store as a component, with the services that Oak and Sling expect beside it. */
@NullMarked
package org.bundlor.impl.osgi;

import org.jspecify.annotations.NullMarked;
