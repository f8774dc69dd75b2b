package org.bundlor.api.index;

import java.util.List;

/**
 * Content that is not in an index although its definition asks for it, such as a corrupt document's
 * text.
 *
 * @param count how many there are; the log names them all
 * @param named the first of them
 */
public record Omissions(long count, List<Omission> named) {
  /** A node or property, and what became of it and why. */
  public record Omission(String path, String reason) {}

  public Omissions {
    named = List.copyOf(named);
  }
}
