/** The bundling rules in force, from ConfigAdmin and from two places in the repository. */
@NullMarked
package org.bundlor.rules;

import org.jspecify.annotations.NullMarked;
