package org.bundlor.format;

import java.io.Serializable;

/** The ids strictly between two bounds, in the order of their UTF-8 bytes. */
public record IdRange(String after, String before) implements Serializable {
  /** Every id that Oak or Bundlor writes starts with an ASCII letter or digit. */
  public static final IdRange ALL = new IdRange("", "~");

  /** What is left of this range once {@code id} has been read. */
  public IdRange resumeAfter(String id) {
    return new IdRange(id, before);
  }
}
