package org.bundlor.impl.commit;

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
 * What this member's abandoned branches have left in a document. The next write to the document
 * takes it out, so that a refused or replayed large commit does not use up the document's room.
 */
record DeadEntries(Writer writer, Branches branches) {
  void removeWith(Write update, Copy copy) {
    Document document = copy.document();
    if (document == null || !document.has(Fields.BRANCH_COMMITS)) {
      return;
    }
    RevisionVector head = writer.head().revisions();
    Map<Revision, @Nullable String> decided = document.entries(Fields.REVISIONS);
    List<Revision> dead =
        document.revisions(Fields.BRANCH_COMMITS).stream()
            .filter(piece -> piece.clusterId() == writer.lease().clusterId())
            .filter(piece -> !branches.isReadable(piece))
            .filter(piece -> Commits.committedAt(piece, decided.get(piece)) == null)
            .filter(piece -> writer.reader().documents().committedAt(copy, piece, head) == null)
            .toList();
    update.unsetChanges(document, dead);
  }
}
