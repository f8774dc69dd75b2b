package org.bundlor.impl.journal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.format.ChangeTree;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.jspecify.annotations.Nullable;

/**
 * Tells which paths changed between two views: from memory for the latest moves of the head, and
 * from the journal for older ones. A move stays in memory at least until it is published.
 */
public final class ChangeLog {
  private static final int BYTES_PER_PATH = 170;

  /** One member's changes after {@code from} and up to {@code to}. */
  private record Move(
      @Nullable Revision from,
      Revision to,
      ChangeTree paths,
      List<BranchCommit> merged,
      int bytes) {}

  private final DocumentStore store;
  private final long maxBytes;
  private final Map<Integer, NavigableMap<Revision, Move>> byMember = new ConcurrentHashMap<>();
  private final Deque<Move> byAge = new ArrayDeque<>();
  private long bytes;
  private RevisionVector published = RevisionVector.EMPTY;

  /** The moves get half of the bytes. What views remember is not counted, and needs room too. */
  public ChangeLog(DocumentStore store, long maxBytes) {
    this.store = store;
    this.maxBytes = maxBytes / 2;
  }

  /** Records a move before the head makes it. Nobody changes {@code paths} afterwards. */
  public synchronized void record(
      RevisionVector from, Revision to, ChangeTree paths, List<BranchCommit> merged) {
    int size =
        BYTES_PER_PATH * (paths.size() + 2)
            + merged.stream().mapToInt(c -> c.ancestors().bytes()).sum();
    Move move = new Move(from.get(to.clusterId()), to, paths, merged, size);
    movesOf(to.clusterId()).put(to, move);
    byAge.add(move);
    bytes += size;
  }

  /** Forgets old moves that the journal holds, down to the limit. */
  public synchronized void trim(RevisionVector nowPublished) {
    published = published.advance(nowPublished);
    for (Iterator<Move> moves = byAge.iterator(); bytes > maxBytes && moves.hasNext(); ) {
      Move move = moves.next();
      if (published.covers(move.to())) {
        moves.remove();
        movesOf(move.to().clusterId()).remove(move.to());
        bytes -= move.bytes();
      }
    }
  }

  /**
   * The changes between two views that the head covers, in either order. A diff asks once for each
   * node that it visits, so the newer view remembers: unlike the older one, it meets only the views
   * that were there before it.
   */
  public Changes between(View one, View other) {
    return other.revisions().covers(one.revisions())
        ? other.changesSince(one, this::gather)
        : one.changesSince(other, this::gather);
  }

  private Changes gather(View one, View other) {
    RevisionVector common = one.revisions().limit(other.revisions());
    List<BranchCommit> branchCommits = new ArrayList<>(one.branchBeyond(other));
    branchCommits.addAll(other.branchBeyond(one));
    ChangeTree remembered = new ChangeTree();
    List<Revision> forgotten = new ArrayList<>();
    for (Revision newest : one.revisions().advance(other.revisions())) {
      Revision reached = newest;
      // Moves are walked backwards, since it is the old ones that have been forgotten.
      while (reached != null && !common.covers(reached)) {
        Map.Entry<Revision, Move> next = movesOf(newest.clusterId()).ceilingEntry(reached);
        Move move = next == null ? null : next.getValue();
        if (move == null || (move.from() != null && !reached.isAfter(move.from()))) {
          forgotten.add(reached);
          break;
        }
        remembered.addAll(move.paths());
        branchCommits.addAll(move.merged());
        reached = move.from();
      }
    }
    ChangeTree stored = new ChangeTree();
    Journal journal = new Journal(store, stored, JournalProperties.NONE);
    boolean complete =
        forgotten.stream().allMatch(to -> journal.addPublished(common, to))
            && journal.addBranchEntries(
                branchCommits.stream().map(BranchCommit::journalId).distinct().toList());
    if (complete && !stored.isEmpty()) {
      stored.addAll(remembered);
      return new Changes(stored, true, common, branchCommits);
    }
    return new Changes(remembered, complete, common, branchCommits);
  }

  private NavigableMap<Revision, Move> movesOf(int clusterId) {
    return byMember.computeIfAbsent(clusterId, id -> new ConcurrentSkipListMap<>());
  }
}
