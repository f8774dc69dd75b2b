package org.bundlor.format;

import static org.bundlor.format.FormatException.excerpt;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a change was committed. A commit value is {@code c}, {@code c-<merge
 * revision>}, or {@code b<revision>} for a branch commit that is not merged.
 */
public final class Commits {
  public static final String COMMITTED = "c";

  private Commits() {}

  /**
   * The commit value of a change to a main document, or null if there is none.
   *
   * @param swept the root's {@code _sweepRev}, read before the document was fetched: an older copy
   *     can hold a change that has been rolled back since
   */
  public static @Nullable String valueOf(
      Document main, Revision change, RevisionVector swept, History history) {
    String key = change.toString();
    Document holder =
        holds(main, key)
            ? main
            : SplitLink.search(main, history, l -> l.includes(change), split -> holds(split, key));
    if (holder == null) {
      return null;
    }
    boolean inMain = holder == main;
    boolean sweptOnTrunk = swept.covers(change) && !holder.hasEntry(Fields.BRANCH_COMMITS, key);
    if (sweptOnTrunk
        && (inMain || holder.number(Fields.SPLIT_TYPE) == SplitType.WITH_TRUNK_COMMITS)) {
      return COMMITTED;
    }
    String value = holder.entry(Fields.REVISIONS, key);
    String depth = holder.entry(Fields.COMMIT_ROOT, key);
    if (value == null && depth != null) {
      value = decidedBy(Ids.ancestor(main.path(), count(depth)), change, history);
    }
    // Only committed changes are split off; the entry that said so may have been collected.
    return value == null && !inMain && swept.covers(change) ? COMMITTED : value;
  }

  /** The entry of {@code _revisions} in a commit root or in its split documents. */
  public static @Nullable String recordedIn(Document commitRoot, Revision change, History history) {
    String key = change.toString();
    String value = commitRoot.entry(Fields.REVISIONS, key);
    if (value != null) {
      return value;
    }
    Document split =
        SplitLink.search(
            commitRoot, history, l -> l.includes(change), s -> s.hasEntry(Fields.REVISIONS, key));
    return split == null ? null : split.entry(Fields.REVISIONS, key);
  }

  /** The revision from which a change is visible, or null if it is not committed. */
  public static @Nullable Revision committedAt(Revision change, @Nullable String value) {
    if (COMMITTED.equals(value)) {
      return change;
    }
    return value != null && value.startsWith("c-") ? Revision.parse(value.substring(2)) : null;
  }

  public static String merged(Revision merge) {
    return "c-" + merge;
  }

  /** The commit value of a branch commit that follows {@code previous}. */
  public static String unmerged(Revision previous) {
    return "b" + previous;
  }

  /** The path of the commit root of a change that the document itself knows of. */
  public static @Nullable String rootOf(Document main, Revision change) {
    String key = change.toString();
    if (main.hasEntry(Fields.REVISIONS, key)) {
      return main.path();
    }
    String depth = main.entry(Fields.COMMIT_ROOT, key);
    return depth == null ? null : Ids.ancestor(main.path(), count(depth));
  }

  /** The changes that {@link #valueOf} finds committed from the main document and sweep alone. */
  static Set<Revision> sweptOnTrunk(Document main, RevisionVector swept) {
    Set<Revision> changes = main.touches();
    changes.removeIf(change -> !swept.covers(change));
    main.revisions(Fields.BRANCH_COMMITS).forEach(changes::remove);
    return changes;
  }

  static int count(String decimal) {
    try {
      int count = Integer.parseInt(decimal);
      if (count >= 0) {
        return count;
      }
    } catch (NumberFormatException quotesTheWholeText) {
      // Refused below.
    }
    throw new FormatException("Not a depth or height: " + excerpt(decimal));
  }

  private static boolean holds(Document document, String key) {
    return document.hasEntry(Fields.COMMIT_ROOT, key) || document.hasEntry(Fields.REVISIONS, key);
  }

  private static @Nullable String decidedBy(String rootPath, Revision change, History history) {
    String value = history.recall(change);
    if (value == null) {
      Document root = history.find(Ids.of(rootPath));
      value = root == null ? null : recordedIn(root, change, history);
      if (value != null && value.startsWith(COMMITTED)) {
        history.learn(change, value);
      }
    }
    return value;
  }
}
