package org.bundlor.impl.journal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.ChangeTree;
import org.bundlor.format.Document;
import org.bundlor.format.IdRange;
import org.bundlor.format.JournalEntry;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;

/** Gathers paths from the stored journal into one tree, up to a limit on their size. */
public final class Journal {
  /** About 50 MB of heap once parsed. Beyond it, walking the documents is the better way. */
  private static final int MAX_BYTES = 4 << 20;

  /** So that many small entries reach the limit too. */
  private static final int BYTES_PER_ENTRY = 100;

  private static final int PAGE = 200;
  private static final int LINKED_PAGE = 4;

  /** No member keeps a commit unpublished for this long while another one moves on. */
  private static final Duration MAX_PUBLICATION_DELAY = Duration.ofHours(1);

  private final DocumentStore store;
  private final ChangeTree tree;
  private final JournalProperties properties;
  private long bytes;

  /** The {@code properties} get each trunk entry that is read. */
  public Journal(DocumentStore store, ChangeTree tree, JournalProperties properties) {
    this.store = store;
    this.tree = tree;
    this.properties = properties;
  }

  /**
   * Adds what one member changed after {@code from} and up to its published revision {@code to},
   * and perhaps more. Documents that it only rewrote are named too.
   *
   * @return false if the journal is too long or has been collected, so that paths are missing
   */
  public boolean addPublished(RevisionVector from, Revision to) {
    Revision last = from.get(to.clusterId());
    IdRange rest = JournalEntry.after(last == null ? new Revision(0, 0, to.clusterId()) : last);
    String toId = JournalEntry.id(to);
    IdRange range = new IdRange(rest.after(), JournalEntry.id(to.next()));
    for (boolean complete = false; !complete; ) {
      // A page is bounded in bytes too: the entries of an import have megabytes each.
      DocumentStore.Page page = store.page(Table.JOURNAL, List.of(), List.of(range), PAGE);
      List<Document> entries = page.documents();
      if (!addEntries(entries)) {
        return false;
      }
      range = entries.isEmpty() ? range : range.resumeAfter(entries.get(entries.size() - 1).id());
      complete = page.complete();
    }
    // A revision without an entry of its own is part of the next one.
    if (!range.after().equals(toId)
        && !addEntries(store.query(Table.JOURNAL, rest.resumeAfter(toId), 1))) {
      return false;
    }
    // Read last: collection raises the tail before it deletes.
    Document tail = store.find(Table.SETTINGS, JournalEntry.TAIL_ID);
    long since =
        Math.max(
            last == null ? 0 : last.timestamp(),
            from.newestTimestamp() - MAX_PUBLICATION_DELAY.toMillis());
    return tail == null || tail.number(JournalEntry.TAIL_FIELD) <= since;
  }

  /** Adds the branch entries with these ids. False if they are too long, or one is gone. */
  public boolean addBranchEntries(List<String> ids) {
    for (int start = 0; start < ids.size(); start += LINKED_PAGE) {
      List<String> some = ids.subList(start, Math.min(start + LINKED_PAGE, ids.size()));
      List<Document> found = store.find(Table.JOURNAL, some);
      if (found.size() < some.size() || !addEntries(found)) {
        return false;
      }
    }
    return true;
  }

  private boolean addEntries(List<Document> documents) {
    List<String> linked = new ArrayList<>();
    for (Document document : documents) {
      JournalEntry entry = new JournalEntry(document);
      if (!entry.isOnBranch()) {
        properties.addEntry(entry);
      }
      bytes += BYTES_PER_ENTRY + entry.changesLength();
      if (bytes > MAX_BYTES) {
        return false;
      }
      entry.addChangesTo(tree);
      linked.addAll(entry.merged());
      linked.addAll(entry.invalidated());
    }
    return addBranchEntries(linked.stream().distinct().toList());
  }
}
