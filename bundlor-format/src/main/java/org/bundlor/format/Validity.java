package org.bundlor.format;

import java.util.List;

/**
 * The vectors at which one copy of a document resolves to the same content: those that cover {@code
 * from} and none of {@code until}.
 */
public record Validity(RevisionVector from, List<Revision> until) {
  public boolean includes(RevisionVector vector) {
    for (int i = 0; i < until.size(); i++) {
      if (vector.covers(until.get(i))) {
        return false;
      }
    }
    return vector.covers(from);
  }
}
