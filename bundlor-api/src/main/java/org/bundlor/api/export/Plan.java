package org.bundlor.api.export;

/** How documents are read from the store. Both plans give the same flat file. */
public enum Plan {
  /** Ranges of {@code _id}, as independent partitions that run in parallel. The faster plan. */
  ID,
  /** One scan in ascending order of {@code _modified}, with no upper bound. */
  MODIFIED
}
