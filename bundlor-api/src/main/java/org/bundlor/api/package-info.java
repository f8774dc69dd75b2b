/** What every job shares: errors for users, and progress. */
@Export
@Version("0.1.0")
@NullMarked
package org.bundlor.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
