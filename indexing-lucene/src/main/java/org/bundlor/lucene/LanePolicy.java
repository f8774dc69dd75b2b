package org.bundlor.lucene;

import java.time.Duration;

/**
 * Who brings a lane up to date when an index joins it.
 *
 * @param isAlone whether the install does, because no other process has the repository open
 * @param patience otherwise, how long the install waits for the lane to do it
 */
public record LanePolicy(boolean isAlone, Duration patience) {
  /** Needs a plain class path. */
  public static final LanePolicy ALONE = new LanePolicy(true, Duration.ZERO);

  /** In a container, or beside another member. */
  public static final LanePolicy SHARED = new LanePolicy(false, Duration.ofSeconds(30));
}
