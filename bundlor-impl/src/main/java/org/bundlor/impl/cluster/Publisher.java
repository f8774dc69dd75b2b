package org.bundlor.impl.cluster;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.commit.Observer;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.store.StoreException;
import org.bundlor.format.ChangeTree;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.impl.journal.BranchCommit;
import org.bundlor.impl.journal.JournalProperties;
import org.bundlor.impl.state.Head;
import org.bundlor.impl.state.Reader;
import org.jspecify.annotations.Nullable;

/** Gathers this member's commits and tells the others of them. Callers hold the write lock. */
public final class Publisher implements Observer {
  /** Twice this, as one publication can come to, is still below the limit of a journal entry. */
  public static final int MAX_JOURNAL_BYTES = 6 << 20;

  /** An idle member's revision moves on too, or checkpoints would hold back Oak's collection. */
  private static final Duration MAX_SILENCE = Duration.ofMinutes(1);

  private final LeasedStore store;
  private final Reader reader;
  private final Head head;
  private final RevisionClock clock;
  private final Supplier<JournalProperties> newProperties;
  private Publication pending;
  private long pendingBytes;
  private boolean needsRevision = true;
  private @Nullable Revision published;
  private long notBefore;

  public Publisher(
      LeasedStore store,
      Reader reader,
      Head head,
      RevisionClock clock,
      Supplier<JournalProperties> newProperties) {
    this.store = store;
    this.reader = reader;
    this.head = head;
    this.clock = clock;
    this.newProperties = newProperties;
    pending = new Publication(newProperties.get());
  }

  /** The most that a node's name can take in a journal entry. */
  public static int journalBytes(String name) {
    return 6 * name.length() + 8;
  }

  public void committed(ChangeTree paths, long journalBytes, Collection<String> ancestors) {
    pending.paths.addAll(paths);
    pending.ancestors.addAll(ancestors);
    pendingBytes += journalBytes;
  }

  /** Must be the head's first observer: Lucene's takes its property out of the commit's context. */
  @Override
  public void contentChanged(NodeState root, CommitInfo info) {
    if (!info.isExternal()) {
      pending.properties.addCommit(info);
    }
  }

  public void merged(List<BranchCommit> branch) {
    for (BranchCommit commit : branch) {
      pending.merged.add(commit.journalId());
      pending.packedAncestors.add(commit.ancestors());
    }
  }

  /**
   * Has the others drop their copy of a document whose content is the same. Oak would take a rolled
   * back change in a cached copy for committed once the sweep revision has passed it.
   */
  public void rewritten(String path) {
    pending.paths.addPath(path);
    pendingBytes += journalBytes(path.substring(path.lastIndexOf('/')));
    needsRevision = true;
  }

  public boolean hasPublished(Revision own) {
    return published != null && !own.isAfter(published);
  }

  /** Publishes early if the next commit could make the journal entry too large. */
  public void makeRoom() {
    if (pendingBytes > MAX_JOURNAL_BYTES) {
      publish();
    }
  }

  /** Whether {@link #publish} would first have to wait for a failed attempt to run out. */
  public boolean isResting() {
    return System.currentTimeMillis() < notBefore;
  }

  /** Publishes all that the head covers. */
  public void publish() {
    int clusterId = store.lease().clusterId();
    RevisionVector revisions = head.revisions();
    Revision own = revisions.get(clusterId);
    if (needsRevision
        || own == null
        || own.timestamp() < System.currentTimeMillis() - MAX_SILENCE.toMillis()) {
      Revision empty = clock.next();
      reader.changes().record(revisions, empty, new ChangeTree(), List.of());
      revisions = head.advanceUnchanged(revisions.advance(empty)).view().revisions();
      needsRevision = false;
    }
    Revision newest = Objects.requireNonNull(revisions.get(clusterId));
    if (!newest.equals(published)) {
      write(newest);
    }
    reader.changes().trim(revisions);
  }

  private void write(Revision newest) {
    // A late write of a failed attempt would set a _lastRev back.
    Pause.millis(notBefore - System.currentTimeMillis());
    try {
      pending.write(store, reader.documents()::update, newest);
    } catch (StoreException e) {
      notBefore = System.currentTimeMillis() + store.lease().lateWritesMillis();
      throw e;
    }
    pending = new Publication(newProperties.get());
    pendingBytes = 0;
    published = newest;
    store.lease().markPublished(newest);
  }
}
