/** What every module that talks to MongoDB shares, free of the driver's types. */
@Export
@Version("0.1.0")
@NullMarked
package org.bundlor.api.mongo;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
