package org.bundlor.impl.cluster;

import org.bundlor.api.BundlorException;

/** Waits for time to pass. */
public final class Pause {
  private Pause() {}

  /** Sleeps, or fails if the thread is interrupted. */
  public static void millis(long millis) {
    try {
      Thread.sleep(Math.max(0, millis));
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** The failure for a wait that was interrupted. The thread stays interrupted. */
  public static BundlorException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new BundlorException("Interrupted while waiting for the repository", cause);
  }
}
