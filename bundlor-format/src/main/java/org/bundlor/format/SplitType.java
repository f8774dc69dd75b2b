package org.bundlor.format;

/** The values of {@code _sdType}, which tell garbage collection what it may remove. */
public final class SplitType {
  /** Holds the merge revisions of branch commits, and is kept. */
  public static final long WITH_BRANCH_COMMITS = 10;

  /** Holds only links to other split documents. */
  public static final long INTERMEDIATE = 40;

  /** Of a node that never had a child document. */
  public static final long LEAF = 50;

  /** Decides no commit. */
  public static final long WITHOUT_COMMITS = 60;

  /** Decides trunk commits only, which the sweep revision vouches for once it is gone. */
  public static final long WITH_TRUNK_COMMITS = 70;

  private SplitType() {}
}
