package org.bundlor.format;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Picks the winning entry of each revision map of one document: the visible one with the highest
 * revision. Along the way it notes at which other vectors the same entries would win.
 */
final class Visibility {
  private static final int FEW_CHANGES = 8;
  private static final int FEW_FIELDS = 32;

  private final Document main;
  private final Snapshot snapshot;
  private final RevisionVector swept;
  private final History history;
  private final boolean hasSplits;
  private final MapCursor cursor = new MapCursor();
  private final Map<Revision, Boolean> verdicts = new HashMap<>(4);
  private @Nullable Set<Revision> sweptOnTrunk;
  private @Nullable IdentityHashMap<Document, Map<ByteBuffer, Integer>> fieldsOfSplits;

  private RevisionVector validFrom = RevisionVector.EMPTY;
  private final List<Revision> validUntil = new ArrayList<>(0);
  private RevisionVector abandoned = RevisionVector.EMPTY;

  /** Where in the main document the key of the last sole, visible entry lies. */
  private int soleKeyStart;

  private int soleKeyEnd;

  private @Nullable Revision winner;
  private boolean passedOverNewer;

  /** The winning value: the position of a BSON string in this array, or -1. */
  byte[] valueBuffer;

  int value;

  Visibility(Document main, Snapshot snapshot, RevisionVector swept, History history) {
    this.main = main;
    this.snapshot = snapshot;
    this.swept = swept;
    this.history = history;
    hasSplits = main.has(Fields.PREVIOUS);
    valueBuffer = main.buffer();
  }

  /** Resolves a field of the main document, and tells whether it has a value. */
  boolean resolve(int field) {
    valueBuffer = main.buffer();
    value = -1;
    if (!cursor.open(main, field).next()) {
      return false;
    }
    // Most properties of a document were written once, by the same commit.
    boolean sole = cursor.isLast();
    int keyStart = cursor.start + 1;
    int keyEnd = cursor.keyEnd;
    if (sole
        && keyEnd > keyStart
        && Arrays.equals(valueBuffer, keyStart, keyEnd, valueBuffer, soleKeyStart, soleKeyEnd)) {
      value = cursor.value();
      return value >= 0;
    }
    winner = null;
    passedOverNewer = false;
    improveFrom(main, field);
    if (sole && winner != null) {
      soleKeyStart = keyStart;
      soleKeyEnd = keyEnd;
    }
    // Each member's newest entry stays in the main document, so splits hold nothing above that.
    if (hasSplits && passedOverNewer) {
      improveFromSplits(field);
    }
    return value >= 0;
  }

  /** The revision of a field's winning entry, which may hold null. */
  @Nullable Revision winnerOf(int field) {
    winner = null;
    soleKeyEnd = soleKeyStart;
    resolve(field);
    return winner;
  }

  Validity validity() {
    return new Validity(validFrom, List.copyOf(validUntil));
  }

  RevisionVector abandoned() {
    return abandoned;
  }

  private void improveFromSplits(int field) {
    SplitLink.search(
        main,
        history,
        link -> (winner == null || link.high().isAfter(winner)) && isReached(link.low()),
        split -> {
          improveFrom(split, indexIn(split, field));
          return false;
        });
  }

  /** Where a split document has a field of the main one, or -1. */
  private int indexIn(Document split, int field) {
    if (split.fieldCount() <= FEW_FIELDS) {
      return split.indexOf(main.buffer(), main.fieldStart(field) + 1, main.keyEnd(field));
    }
    if (fieldsOfSplits == null) {
      fieldsOfSplits = new IdentityHashMap<>();
    }
    return fieldsOfSplits
        .computeIfAbsent(split, Visibility::fieldsByKey)
        .getOrDefault(keyOf(main, field), -1);
  }

  private static Map<ByteBuffer, Integer> fieldsByKey(Document document) {
    Map<ByteBuffer, Integer> fields = new HashMap<>();
    for (int field = 0; field < document.fieldCount(); field++) {
      fields.put(keyOf(document, field), field);
    }
    return fields;
  }

  private static ByteBuffer keyOf(Document document, int field) {
    int start = document.fieldStart(field) + 1;
    return ByteBuffer.wrap(document.buffer(), start, document.keyEnd(field) - start);
  }

  /** Replaces the winner by the highest visible entry above it, if the map has one. */
  private void improveFrom(Document source, int field) {
    Revision ceiling = null;
    while (true) {
      Revision best = null;
      int bestValue = -1;
      Revision highest = null;
      for (cursor.open(source, field); cursor.next(); ) {
        Revision change = cursor.revision();
        highest = highest == null || change.isAfter(highest) ? change : highest;
        if ((ceiling == null || ceiling.isAfter(change))
            && (winner == null || change.isAfter(winner))
            && (best == null || change.isAfter(best))
            && (snapshot.branch().contains(change) || isReached(change))) {
          best = change;
          bestValue = cursor.value();
        }
      }
      passedOverNewer |= best == null || !best.equals(highest);
      if (best == null) {
        return;
      }
      if (isVisible(best)) {
        winner = best;
        valueBuffer = source.buffer();
        value = bestValue;
        return;
      }
      ceiling = best;
    }
  }

  private boolean isVisible(Revision change) {
    Boolean verdict = verdicts.get(change);
    if (verdict == null) {
      verdict = snapshot.branch().contains(change) || isCommittedInSnapshot(change);
      verdicts.put(change, verdict);
    }
    return verdict;
  }

  private boolean isCommittedInSnapshot(Revision change) {
    Revision commit = committedAt(change);
    if (commit != null) {
      if (!isReached(commit)) {
        return false;
      }
      validFrom = validFrom.advance(commit);
      return true;
    }
    Revision reached = snapshot.revisions().get(change.clusterId());
    if (reached != null && main.hasEntry(Fields.BRANCH_COMMITS, change.toString())) {
      // Any later revision of that member could be the merge.
      expireAt(reached.next());
    } else {
      abandoned = abandoned.advance(change);
    }
    return false;
  }

  /** Searching the commit entries anew for each of many changes would take quadratic time. */
  private @Nullable Revision committedAt(Revision change) {
    if (sweptOnTrunk == null && verdicts.size() >= FEW_CHANGES) {
      sweptOnTrunk = Commits.sweptOnTrunk(main, swept);
    }
    return sweptOnTrunk != null && sweptOnTrunk.contains(change)
        ? change
        : Commits.committedAt(change, Commits.valueOf(main, change, swept, history));
  }

  private boolean isReached(Revision revision) {
    if (snapshot.revisions().covers(revision)) {
      return true;
    }
    expireAt(revision);
    return false;
  }

  private void expireAt(Revision revision) {
    for (int i = 0; i < validUntil.size(); i++) {
      if (validUntil.get(i).clusterId() == revision.clusterId()) {
        if (validUntil.get(i).isAfter(revision)) {
          validUntil.set(i, revision);
        }
        return;
      }
    }
    validUntil.add(revision);
  }
}
