package org.bundlor.format;

/**
 * Stored bytes or text that are not in Oak's format. The message says what was read and what is
 * wrong with it, and quotes no property's value. The remedy is for the caller to add.
 */
public final class FormatException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int EXCERPT_CHARS = 300;

  public FormatException(String message) {
    super(message);
  }

  public FormatException(String message, Throwable cause) {
    super(message, cause);
  }

  /** As much of a bad text, which may fill a whole document, as a message has room for. */
  static String excerpt(String text) {
    return text.length() <= EXCERPT_CHARS ? text : text.substring(0, EXCERPT_CHARS) + "...";
  }
}
