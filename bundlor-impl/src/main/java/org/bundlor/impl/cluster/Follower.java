package org.bundlor.impl.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.format.ChangeTree;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.impl.journal.Journal;
import org.bundlor.impl.journal.JournalProperties;
import org.bundlor.impl.state.Head;
import org.bundlor.impl.state.Reader;
import org.jspecify.annotations.Nullable;

/** Moves the head to what the other members have published. */
public final class Follower {
  /** One member's news; without paths if the journal cannot name them all. */
  private record News(Revision upTo, @Nullable ChangeTree paths) {}

  private final DocumentStore store;
  private final Reader reader;
  private final Head head;
  private final Supplier<JournalProperties> newProperties;
  private final Consumer<RevisionVector> beforeAdopting;

  /** Follows the store. A writer passes in its wait for the clock. */
  public Follower(
      DocumentStore store,
      Reader reader,
      Head head,
      Supplier<JournalProperties> newProperties,
      Consumer<RevisionVector> beforeAdopting) {
    this.store = store;
    this.reader = reader;
    this.head = head;
    this.newProperties = newProperties;
    this.beforeAdopting = beforeAdopting;
  }

  /** Reads the head and the sweep revisions that a store starts from. */
  public static Head start(DocumentStore store, Reader reader) {
    Document root = Repositories.root(store);
    reader.documents().sweptUpTo(root.vector(Fields.SWEEP_REV));
    return new Head(reader, root.vector(Fields.LAST_REV));
  }

  /** Looks once. Only one thread calls this. */
  public void follow() {
    Document root = Repositories.root(store);
    // Read after the root, so that this member's own entry is never news.
    RevisionVector seen = head.revisions();
    RevisionVector published = root.vector(Fields.LAST_REV);
    List<News> news = new ArrayList<>();
    JournalProperties properties = newProperties.get();
    for (Revision revision : published) {
      if (!seen.covers(revision)) {
        ChangeTree paths = new ChangeTree();
        boolean complete = new Journal(store, paths, properties).addPublished(seen, revision);
        news.add(new News(revision, complete ? paths : null));
      }
    }
    if (!news.isEmpty()) {
      beforeAdopting.accept(published);
      CommitInfo info =
          new CommitInfo(CommitInfo.OAK_UNKNOWN, CommitInfo.OAK_UNKNOWN, properties.info(), true);
      head.runLocked(() -> adopt(news, info));
    }
    reader.documents().sweptUpTo(root.vector(Fields.SWEEP_REV));
  }

  private void adopt(List<News> news, CommitInfo info) {
    RevisionVector revisions = head.revisions();
    for (News item : news) {
      ChangeTree paths = item.paths();
      if (paths == null) {
        reader.invalidateAll();
      } else {
        reader.invalidate(paths);
        reader.changes().record(revisions, item.upTo(), paths, List.of());
      }
      revisions = revisions.advance(item.upTo());
      reader.changes().trim(RevisionVector.EMPTY.advance(item.upTo()));
    }
    head.advance(revisions, info);
  }
}
