package org.bundlor.api.store;

import org.bundlor.api.BundlorException;
import org.jspecify.annotations.Nullable;

/**
 * A back end failed or did not answer. If a write ends in this, its outcome is unknown: any part of
 * it may have been applied, or may still be.
 */
public class StoreException extends BundlorException {
  private static final long serialVersionUID = 1;

  public StoreException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
