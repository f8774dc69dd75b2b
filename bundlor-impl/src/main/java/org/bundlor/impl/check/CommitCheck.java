package org.bundlor.impl.check;

import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.bundlor.format.Commits;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.jspecify.annotations.Nullable;

/**
 * Compares a document's newest published changes with their commit roots. A change that was never
 * committed is no fault while it stays invisible, and a commit root may have lost old entries to
 * garbage collection.
 *
 * @param trimmed whether Oak's full collection has run, which also thins out main documents
 */
record CommitCheck(Moment moment, boolean trimmed) {
  void examine(Document document, Finding finding) {
    RevisionVector head = moment.head().revisions();
    Set<Revision> newest = new TreeSet<>();
    for (Map<Revision, @Nullable String> entries : document.changes().values()) {
      entries.keySet().stream()
          .filter(head::covers)
          .max(Comparator.naturalOrder())
          .ifPresent(newest::add);
    }
    for (Revision change : newest) {
      String problem = problemOf(document, change);
      if (problem != null) {
        finding.fault(
            Fault.Kind.COMMIT_ROOT, document.path(), "The change %s %s".formatted(change, problem));
      }
    }
  }

  private @Nullable String problemOf(Document document, Revision change) {
    String key = change.toString();
    if (document.hasEntry(Fields.REVISIONS, key) || document.id().equals(Ids.ROOT)) {
      // The root keeps the changes of a dead branch, without their commit entries.
      return null;
    }
    String rootPath = Commits.rootOf(document, change);
    if (rootPath == null) {
      return moment.committedAt(document, change) == null ? "names no commit root" : null;
    }
    if (!String.valueOf(Ids.depth(rootPath)).equals(document.entry(Fields.COMMIT_ROOT, key))) {
      return "names a commit root that is no ancestor";
    }
    if (document.hasEntry(Fields.BRANCH_COMMITS, key)) {
      return null;
    }
    Document root = moment.history().find(Ids.of(rootPath));
    if (!moment.swept().covers(change)) {
      return root == null ? "is lost with its commit root " + rootPath : null;
    }
    return root != null && neverCommitted(root, change)
        ? "is visible, but its commit root " + rootPath + " never committed it"
        : null;
  }

  /** Whether the commit root lacks the entry, although nothing can have removed it. */
  private boolean neverCommitted(Document root, Revision change) {
    return !trimmed
        && !root.has(Fields.PREVIOUS)
        && !root.hasEntry(Fields.REVISIONS, change.toString())
        && root.revisions(Fields.DELETED).stream().anyMatch(created -> !created.isAfter(change));
  }
}
