package org.bundlor.impl.check;

import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.BatchedHistory;
import org.bundlor.format.Commits;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Resolver;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.format.Snapshot;
import org.bundlor.impl.cluster.Repositories;
import org.jspecify.annotations.Nullable;

/**
 * The repository as the members had published it just before some documents were fetched. What is
 * under way or unrecovered lies beyond it, and so raises no alarm.
 */
record Moment(Snapshot head, RevisionVector swept, BatchedHistory history) {
  static Moment now(DocumentStore store) {
    Document root = Repositories.root(store);
    return new Moment(
        Snapshot.of(root.vector(Fields.LAST_REV)),
        root.vector(Fields.SWEEP_REV),
        new BatchedHistory(ids -> store.find(Table.NODES, ids)));
  }

  boolean resolve(Resolver resolver, Document document) {
    return resolver.resolve(document, head, swept, history);
  }

  @Nullable Revision committedAt(Document document, Revision change) {
    return Commits.committedAt(change, Commits.valueOf(document, change, swept, history));
  }
}
