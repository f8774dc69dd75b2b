package org.bundlor.api.flatfile;

import java.nio.file.Path;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A complete export. It is immutable and safe to share between threads; only its cursors hold open
 * files.
 *
 * <p>Nodes whose paths Oak's line format cannot carry lie in a side file. Cursors, positions and
 * {@link #nodeCount()} treat the two files as one.
 */
@ProviderType
public interface FlatFile {
  /** The folder that holds the export. */
  Path directory();

  /** The name of the checkpoint whose content this is. */
  String checkpoint();

  /** The order of the nodes, with the preferred names. */
  PathOrder order();

  /** Which paths were exported. Hidden nodes never are. */
  PathScope scope();

  /** The number of nodes, which is also the position after the last one. */
  long nodeCount();

  /** The independently compressed pieces of the main file, in order: good places to divide work. */
  List<Frame> frames();

  /** Opens a cursor before the first node. */
  default FlatFileCursor cursor() {
    return cursor("/");
  }

  /** Opens a cursor before the first node whose path is {@code from} or sorts after it. */
  FlatFileCursor cursor(String from);
}
