package org.bundlor.impl.gc;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.jackrabbit.oak.commons.collections.ListUtils;
import org.bundlor.api.Progress;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.ChangeTree;
import org.bundlor.format.Commits;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.IdRange;
import org.bundlor.format.Ids;
import org.bundlor.format.JournalEntry;
import org.bundlor.format.Revision;
import org.bundlor.impl.cluster.Repositories;

/**
 * Finds the documents that large commits created before they were given up. No index leads to
 * those, but the journal entries of the commits' pieces name them.
 */
record DeadBranches(DocumentStore store, Horizon horizon, Progress progress) {
  /** An entry can take megabytes. */
  private static final int ENTRIES_AT_ONCE = 4;

  /** Hands on, in batches, those that the scan for removed nodes does not meet. */
  void forEachCreated(Consumer<List<Document>> consumer) {
    IdRange range = JournalEntry.BRANCH_IDS;
    while (true) {
      List<Document> page = store.query(Table.JOURNAL, range, ENTRIES_AT_ONCE);
      if (page.isEmpty()) {
        return;
      }
      for (Document document : page) {
        JournalEntry entry = new JournalEntry(document);
        if (horizon.isDead(entry.revision()) && !isMerged(entry.revision())) {
          forEachCreated(entry, consumer);
        }
      }
      range = range.resumeAfter(page.get(page.size() - 1).id());
      progress.advance(0);
    }
  }

  private boolean isMerged(Revision piece) {
    String value =
        Commits.recordedIn(Repositories.root(store), piece, id -> store.find(Table.NODES, id));
    return Commits.committedAt(piece, value) != null;
  }

  private void forEachCreated(JournalEntry entry, Consumer<List<Document>> consumer) {
    ChangeTree paths = new ChangeTree();
    entry.addChangesTo(paths);
    List<String> ids = new ArrayList<>();
    paths.forEachPath(path -> ids.add(Ids.of(path)));
    String key = entry.revision().toString();
    for (List<String> some : ListUtils.partitionList(ids, Batches.SIZE)) {
      consumer.accept(
          store.find(Table.NODES, some).stream()
              .filter(document -> document.hasEntry(Fields.DELETED, key))
              .filter(document -> !document.isTrue(Fields.DELETED_ONCE))
              .toList());
      progress.advance(some.size());
    }
  }
}
