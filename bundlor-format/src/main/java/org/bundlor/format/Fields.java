package org.bundlor.format;

/** The system fields and bundling markers of a node's document. */
public final class Fields {
  public static final String ID = "_id";
  public static final String PATH = "_path";
  public static final String MOD_COUNT = "_modCount";
  public static final String MODIFIED = "_modified";
  public static final String DELETED = "_deleted";
  public static final String DELETED_ONCE = "_deletedOnce";
  public static final String REVISIONS = "_revisions";
  public static final String COMMIT_ROOT = "_commitRoot";
  public static final String BRANCH_COMMITS = "_bc";
  public static final String COLLISIONS = "_collisions";
  public static final String LAST_REV = "_lastRev";
  public static final String SWEEP_REV = "_sweepRev";
  public static final String CHILDREN = "_children";
  public static final String BINARY = "_bin";
  public static final String PREVIOUS = "_prev";
  public static final String STALE_PREVIOUS = "_stalePrev";
  public static final String SPLIT_TYPE = "_sdType";
  public static final String SPLIT_TIME = "_sdMaxRevTime";

  /** What the names of all bundling markers start with. */
  public static final String MARKER_PREFIX = ":doc-";

  public static final String PATTERN = ":doc-pattern";
  public static final String SELF_PATH = ":doc-self-path";
  public static final String HAS_BUNDLED_CHILD = ":doc-has-child-bundled";
  public static final String HAS_CHILD_DOCUMENT = ":doc-has-child-non-bundled";

  private Fields() {}

  /** A time as {@code _modified} and {@code _sdMaxRevTime} hold it: seconds, in steps of five. */
  public static long modifiedAt(long epochMillis) {
    return epochMillis / 5000 * 5;
  }
}
