package org.bundlor.api;

import org.jspecify.annotations.Nullable;

/**
 * A failure whose message is meant for users: it names the cause, the state that is left and the
 * remedy. Neither it nor its cause holds a password or a stored value.
 */
public class BundlorException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BundlorException(String message) {
    super(message);
  }

  public BundlorException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
