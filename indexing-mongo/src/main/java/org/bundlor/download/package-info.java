/** The MongoDB downloader: its plans, the filters that the server applies, and resuming. */
@NullMarked
package org.bundlor.download;

import org.jspecify.annotations.NullMarked;
