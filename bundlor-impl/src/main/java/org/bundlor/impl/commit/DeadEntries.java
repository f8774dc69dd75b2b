package org.bundlor.impl.commit;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.bundlor.format.Commits;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.format.Write;
import org.bundlor.impl.cache.Copy;
import org.jspecify.annotations.Nullable;

/**
 * What this member's failed commits have left in a document. The next write to the document takes
 * it out, so that refused, replayed and stopped commits do not use up the document's room.
 */
record DeadEntries(Writer writer, Branches branches) {
  /** Until then a marker may be what holds off a batch that got no reply. */
  private static final Duration MARKER_LIFE = Duration.ofMinutes(10);

  void removeWith(Write update, Copy copy) {
    Document document = copy.document();
    if (document != null && document.has(Fields.BRANCH_COMMITS)) {
      removeBranches(update, copy, document);
    }
    if (document != null && document.has(Fields.COLLISIONS)) {
      removeMarkers(update, document);
    }
  }

  private void removeMarkers(Write update, Document document) {
    long oldest = System.currentTimeMillis() - MARKER_LIFE.toMillis();
    for (Revision stopped : document.revisions(Fields.COLLISIONS)) {
      if (isOwnAndUnused(stopped)
          && stopped.timestamp() < oldest
          && writer.head().revisions().covers(stopped)) {
        update.unsetEntry(Fields.COLLISIONS, stopped.toString());
      }
    }
  }

  private boolean isOwnAndUnused(Revision revision) {
    return revision.clusterId() == writer.lease().clusterId() && !branches.isReadable(revision);
  }

  private void removeBranches(Write update, Copy copy, Document document) {
    RevisionVector head = writer.head().revisions();
    Map<Revision, @Nullable String> decided = document.entries(Fields.REVISIONS);
    List<Revision> dead =
        document.revisions(Fields.BRANCH_COMMITS).stream()
            .filter(this::isOwnAndUnused)
            .filter(piece -> Commits.committedAt(piece, decided.get(piece)) == null)
            .filter(piece -> writer.reader().documents().committedAt(copy, piece, head) == null)
            .toList();
    update.unsetChanges(document, dead);
  }
}
