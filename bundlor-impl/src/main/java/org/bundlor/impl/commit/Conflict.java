package org.bundlor.impl.commit;

import org.bundlor.api.BundlorException;
import org.bundlor.format.Revision;
import org.jspecify.annotations.Nullable;

/** A commit lost against another and left nothing behind. It may succeed on a newer head. */
final class Conflict extends BundlorException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Revision winner;

  /** A conflict that lasts until the head covers {@code winner}, if that is known. */
  Conflict(String message, @Nullable Revision winner) {
    super(message);
    this.winner = winner;
  }

  @Nullable Revision winner() {
    return winner;
  }
}
