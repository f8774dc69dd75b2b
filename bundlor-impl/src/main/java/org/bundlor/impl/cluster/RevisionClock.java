package org.bundlor.impl.cluster;

import java.time.Duration;
import java.time.Instant;
import org.bundlor.api.BundlorException;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;

/**
 * Issues a member's revisions. Each sorts after all earlier ones, and after all that it has seen.
 */
public final class RevisionClock {
  private static final Duration MAX_WAIT = Duration.ofSeconds(10);

  private final int clusterId;
  private long timestamp;
  private int counter;

  public RevisionClock(int clusterId) {
    this.clusterId = clusterId;
  }

  public synchronized Revision next() {
    long now = System.currentTimeMillis();
    if (now > timestamp) {
      timestamp = now;
      counter = 0;
    }
    return new Revision(timestamp, counter++, clusterId);
  }

  /** Waits until the revisions are in the past, so that none from the future is ever written. */
  public void pass(RevisionVector seen) {
    long after = seen.newestTimestamp() + 1;
    long ahead = after - System.currentTimeMillis();
    if (ahead > MAX_WAIT.toMillis()) {
      throw new BundlorException(
          ("The repository has a revision from %s, but this host's clock says %s. Correct the"
                  + " clock that is wrong, or wait until then.")
              .formatted(Instant.ofEpochMilli(after), Instant.now()));
    }
    if (ahead > 0) {
      Pause.millis(ahead);
    }
    synchronized (this) {
      if (after > timestamp) {
        timestamp = after;
        counter = 0;
      }
    }
  }
}
