package org.bundlor.impl.gc;

import java.time.Duration;
import java.util.List;
import org.bundlor.api.Progress;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Guard;
import org.bundlor.format.JournalEntry;
import org.bundlor.format.Revision;
import org.bundlor.format.Write;
import org.bundlor.impl.cluster.MemberEntry;

/** Deletes the journal entries that neither a member nor a diff from a checkpoint will read. */
final class OldJournal {
  /** Oak keeps as much before a checkpoint, and expects to find it. */
  private static final Duration BEFORE_CHECKPOINT = Duration.ofHours(12);

  private final Sweeper sweeper;
  private final Horizon horizon;
  private final long tail;
  private boolean tailRaised;
  private long deleted;

  OldJournal(Sweeper sweeper, Horizon horizon) {
    this.sweeper = sweeper;
    this.horizon = horizon;
    long oldest = horizon.millis;
    for (Checkpoint checkpoint : horizon.live) {
      oldest =
          Math.min(oldest, checkpoint.revisions().newestTimestamp() - BEFORE_CHECKPOINT.toMillis());
    }
    for (MemberEntry member : horizon.members) {
      if (member.isActive()) {
        // What it has yet to publish, or to have recovered, may link to a branch entry.
        Revision published = horizon.head.get(member.id());
        oldest = Math.min(oldest, published == null ? member.startTime() : published.timestamp());
      }
    }
    if (horizon.hasActiveMembers() && sweeper.store().isShared()) {
      // An Oak member that has stalled would not notice a gap, and would keep stale documents.
      oldest = Math.min(oldest, horizon.now - Horizon.WRITE_WINDOW.toMillis());
    }
    tail = oldest;
  }

  /** Tells how many went. */
  long collect(Progress progress) {
    progress.phase("Collecting the journal", "entries", Progress.UNKNOWN);
    List<Guard> old = List.of(new Guard.FieldBelow(Fields.MODIFIED, tail));
    Batches.scan(sweeper.store(), Table.JOURNAL, old, progress, this::collect);
    return deleted;
  }

  private void collect(List<Document> batch) {
    List<String> ids =
        batch.stream().filter(d -> isGarbage(new JournalEntry(d))).map(Document::id).toList();
    if (!ids.isEmpty() && !tailRaised) {
      // First, so that a reader who misses an entry finds out why.
      sweeper.write(Table.SETTINGS, List.of(raising(Write.insert(JournalEntry.TAIL_ID))));
      sweeper.write(Table.SETTINGS, List.of(raising(Write.update(JournalEntry.TAIL_ID))));
      tailRaised = true;
    }
    deleted += sweeper.delete(Table.JOURNAL, ids);
  }

  private Write raising(Write write) {
    return write.max(JournalEntry.TAIL_FIELD, tail);
  }

  /** A branch entry is needed for as long as the later entry of its merge is. */
  private boolean isGarbage(JournalEntry entry) {
    Revision revision = entry.revision();
    if (!entry.isOnBranch()) {
      return horizon.floor.covers(revision);
    }
    return revision.timestamp() < tail - Horizon.BRANCH_LIFE.toMillis();
  }
}
