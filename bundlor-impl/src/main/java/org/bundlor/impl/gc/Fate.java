package org.bundlor.impl.gc;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.bundlor.format.Commits;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.History;
import org.bundlor.format.Resolver;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.format.Snapshot;
import org.bundlor.format.SplitLink;

/**
 * What may become of a main document.
 *
 * @param splits the ids of a removable document's split documents, each before those it links to
 */
record Fate(Document document, Kind kind, List<String> splits) {
  enum Kind {
    /** Its node exists for no reader, and never will through what it holds. */
    REMOVABLE,
    /** Its node exists for every reader. */
    ALIVE,
    /** It is too early to say. */
    OPEN
  }

  static Fate of(Document document, Horizon horizon, History history) {
    if (!isSettled(document, horizon, history)) {
      return new Fate(document, Kind.OPEN, List.of());
    }
    if (new Resolver().resolve(document, Snapshot.of(horizon.floor), horizon.swept, history)) {
      return new Fate(document, Kind.ALIVE, List.of());
    }
    if (mayDecideCommits(document, horizon) || mayFenceInsert(document, horizon)) {
      return new Fate(document, Kind.OPEN, List.of());
    }
    List<String> splits = new ArrayList<>();
    addSplits(document.path(), document, Integer.MAX_VALUE, history, splits);
    return new Fate(document, Kind.REMOVABLE, splits);
  }

  /** Whether documents may lie below it. Those below a bundled node leave no {@code _children}. */
  static boolean mayHaveDescendants(Document document) {
    return document.isTrue(Fields.CHILDREN)
        || (document.has(Fields.PATTERN)
            && document.fieldSizes().keySet().stream()
                .anyMatch(field -> field.endsWith(Fields.HAS_CHILD_DOCUMENT)));
  }

  /** Whether it reads the same at every vector that covers the floor. */
  private static boolean isSettled(Document document, Horizon horizon, History history) {
    if (document.number(Fields.MODIFIED) > Fields.modifiedAt(horizon.millis)) {
      return false;
    }
    Set<Revision> changes = document.touches();
    changes.addAll(document.revisions(Fields.DELETED));
    for (Revision change : changes) {
      Revision commit =
          Commits.committedAt(change, Commits.valueOf(document, change, horizon.swept, history));
      // A trunk change without a commit is under way, or is left for its member to roll back.
      boolean settled =
          commit == null
              ? document.hasEntry(Fields.BRANCH_COMMITS, change.toString())
                  && horizon.isDead(change)
              : horizon.floor.covers(commit);
      if (!settled) {
        return false;
      }
    }
    return SplitLink.of(document).stream().allMatch(link -> horizon.floor.covers(link.high()));
  }

  private static boolean mayDecideCommits(Document document, Horizon horizon) {
    return mayHaveDescendants(document)
        && !Stream.concat(
                document.revisions(Fields.REVISIONS).stream(),
                SplitLink.of(document).stream().map(SplitLink::high))
            .allMatch(horizon.vouched::covers);
  }

  /**
   * A commit that got no answer is rolled back, and its documents keep its inserts from being
   * applied late. They show it by a {@code _modified} that none of their revisions explains.
   */
  private static boolean mayFenceInsert(Document document, Horizon horizon) {
    long modified = document.number(Fields.MODIFIED);
    RevisionVector explained = document.vector(Fields.LAST_REV);
    for (Revision touch : document.touches()) {
      explained = explained.advance(touch);
    }
    return modified > Fields.modifiedAt(explained.newestTimestamp())
        && horizon.hasActiveMembers()
        && !horizon.isPastWrites(modified);
  }

  private static void addSplits(
      String path, Document holder, int height, History history, List<String> ids) {
    for (SplitLink link : SplitLink.of(holder)) {
      if (link.height() < height) {
        ids.add(link.id(path));
        Document below = link.height() > 0 ? history.find(link.id(path)) : null;
        if (below != null) {
          addSplits(path, below, link.height(), history, ids);
        }
      }
    }
  }
}
