package org.bundlor.lucene;

import java.time.Duration;
import org.apache.jackrabbit.oak.spi.state.NodeStore;

/**
 * The writable store that indexes are installed in, and who brings their lane up to date.
 *
 * @param isAlone whether the install does, because no other process runs the repository
 * @param patience otherwise, how long the install waits for the lane to do it
 */
public record InstallTarget(NodeStore store, boolean isAlone, Duration patience) {
  static final int PATIENCE_SECONDS = 30;

  /** Needs a plain class path. */
  public static InstallTarget alone(NodeStore store) {
    return new InstallTarget(store, true, Duration.ZERO);
  }

  /** In a container, or beside another member. */
  public static InstallTarget shared(NodeStore store) {
    return new InstallTarget(store, false, Duration.ofSeconds(PATIENCE_SECONDS));
  }
}
