package org.bundlor.impl.check;

import java.util.Locale;

/** Something that is wrong with the node at {@code path}. The message holds no property value. */
public record Fault(Kind kind, String path, String message) {
  public enum Kind {
    /** A change disagrees with the document that decides its commit. */
    COMMIT_ROOT,
    /** An ancestor does not know of a change, so that Oak would not see it. */
    LAST_REV,
    /** A node that cannot be reached from its parent. */
    ORPHAN,
    /** A bundle that disagrees with its pattern or its markers. */
    BUNDLE,
    /** A link to old revisions that leads nowhere. */
    SPLIT_LINK,
    /** A binary that is not in the blob store. */
    BLOB,
    /** A document that cannot be read. */
    FORMAT
  }

  @Override
  public String toString() {
    return path + "\t" + kind.name().toLowerCase(Locale.ROOT).replace('_', '-') + "\t" + message;
  }
}
