package org.bundlor.api.flatfile;

import java.nio.file.Path;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A complete export. It is immutable and safe to share between threads.
 *
 * <p>Nodes whose paths Oak's line format cannot carry lie in a side file. Cursors, positions and
 * {@link #nodeCount()} treat the two files as one.
 */
@ProviderType
public interface FlatFile {
  /** The folder that holds the export. */
  Path directory();

  /** The revision that created the root, which tells repositories apart. */
  String repository();

  /** The name of the checkpoint whose content this is. */
  String checkpoint();

  /** The order of the nodes, with the preferred names. */
  PathOrder order();

  /** Which paths were exported. Hidden nodes never are. */
  PathScope scope();

  /** The number of nodes, which is also the position after the last one. */
  long nodeCount();

  /** Opens a cursor before the first node. */
  FlatFileCursor cursor();
}
