package org.bundlor.impl.commit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.Revision;
import org.bundlor.format.SplitLink;
import org.bundlor.format.SplitType;
import org.bundlor.format.Write;
import org.jspecify.annotations.Nullable;

/**
 * The writes that move one member's superseded entries out of a document. It does no I/O.
 *
 * <p>The range ends at the member's head rather than at the newest entry that moves. That gives
 * each split an id of its own, even when two of them move entries of the same revision.
 */
final class Split {
  static final int MIN_REVISIONS = 100;
  private static final int MIN_BYTES = 128 << 10;
  private static final int LINKS_PER_LEVEL = 10;
  private static final List<String> COMMIT_FIELDS =
      List.of(Fields.REVISIONS, Fields.COMMIT_ROOT, Fields.BRANCH_COMMITS);

  private final Document main;
  private final Revision head;
  private final Predicate<Revision> settled;
  private final Write history;
  private final Write update;
  private final List<Write> inserts = new ArrayList<>();
  private final TreeSet<Revision> moved = new TreeSet<>();
  private final Set<Revision> kept = new HashSet<>();
  private final Set<String> movedCommitFields = new HashSet<>();
  private long movedBytes;
  private boolean movesBinary;

  /**
   * Plans a split.
   *
   * @param head the member's newest revision
   * @param settled whether one of its changes is committed, and needed by no recovery
   */
  Split(Document main, Revision head, Predicate<Revision> settled) {
    this.main = main;
    this.head = head;
    // A change without a commit entry is what a dead branch has left on the root.
    Set<Revision> touches = main.touches();
    this.settled = change -> touches.contains(change) && settled.test(change);
    history = splitDocument(0);
    update = Write.update(main.id());
    main.changes().forEach(this::moveSuperseded);
    moveCommitEntries();
    if (isWorthwhile()) {
      inserts.add(history.set(Fields.SPLIT_TYPE, type()));
      if (main.has(Fields.BINARY)) {
        history.set(Fields.BINARY, 1L);
      }
      link(new SplitLink(head, moved.first(), 0));
    }
  }

  /** An old binary moves at once, because blob collection cannot free it before. */
  boolean isWorthwhile() {
    return moved.size() >= MIN_REVISIONS || movedBytes >= MIN_BYTES || movesBinary;
  }

  /** The split documents, which must all exist before {@link #update} is sent. */
  List<Write> inserts() {
    return inserts;
  }

  Write update() {
    return update;
  }

  private void moveSuperseded(String field, Map<Revision, @Nullable String> entries) {
    List<Revision> own = settledAmong(entries.keySet());
    for (int i = 0; i < own.size() - 1; i++) {
      Revision change = own.get(i);
      String text = entries.get(change);
      history.setEntry(field, change.toString(), text);
      update.unsetEntry(field, change.toString());
      moved.add(change);
      movedBytes += text == null ? 0 : text.length();
      movesBinary |= text != null && main.has(Fields.BINARY) && text.contains("\":blobId:");
    }
    if (!own.isEmpty()) {
      kept.add(own.get(own.size() - 1));
    }
  }

  /** The newest of each kind stays, so that conflict checks and diffs see that there was one. */
  private void moveCommitEntries() {
    Map<String, Map<Revision, @Nullable String>> maps = new HashMap<>();
    COMMIT_FIELDS.forEach(field -> maps.put(field, main.entries(field)));
    List<Revision> own = new ArrayList<>();
    for (String field : List.of(Fields.REVISIONS, Fields.COMMIT_ROOT)) {
      List<Revision> some = settledAmong(Objects.requireNonNull(maps.get(field)).keySet());
      if (!some.isEmpty()) {
        kept.add(some.get(some.size() - 1));
      }
      own.addAll(some);
    }
    own.stream().filter(change -> !kept.contains(change)).forEach(moved::add);
    maps.forEach(
        (field, entries) -> {
          for (Revision change : moved) {
            if (entries.containsKey(change)) {
              history.setEntry(field, change.toString(), entries.get(change));
              movedCommitFields.add(field);
              if (!kept.contains(change)) {
                update.unsetEntry(field, change.toString());
              }
            }
          }
        });
  }

  private long type() {
    if (!main.isTrue(Fields.CHILDREN) && !main.id().equals(Ids.ROOT)) {
      return SplitType.LEAF;
    }
    if (!movedCommitFields.contains(Fields.REVISIONS)) {
      return SplitType.WITHOUT_COMMITS;
    }
    return movedCommitFields.contains(Fields.BRANCH_COMMITS)
        ? SplitType.WITH_BRANCH_COMMITS
        : SplitType.WITH_TRUNK_COMMITS;
  }

  /** Links the new document, first gathering each level that it fills into one a level higher. */
  private void link(SplitLink newest) {
    List<SplitLink> live = SplitLink.of(main);
    while (true) {
      int height = newest.height();
      List<SplitLink> level =
          live.stream().filter(l -> isOwn(l.high()) && l.height() == height).toList();
      if (level.size() + 1 < LINKS_PER_LEVEL) {
        break;
      }
      Write gathering = splitDocument(height + 1).set(Fields.SPLIT_TYPE, SplitType.INTERMEDIATE);
      gathering.setEntry(Fields.PREVIOUS, head.toString(), newest.value());
      Revision low = newest.low();
      for (SplitLink link : level) {
        gathering.setEntry(Fields.PREVIOUS, link.high().toString(), link.value());
        update.unsetEntry(Fields.PREVIOUS, link.high().toString());
        // Garbage collection may have removed it since the copy was taken.
        update.ifEntry(Fields.STALE_PREVIOUS, link.high().toString(), null);
        low = low.isAfter(link.low()) ? link.low() : low;
      }
      inserts.add(gathering);
      newest = new SplitLink(head, low, height + 1);
    }
    update.setEntry(Fields.PREVIOUS, head.toString(), newest.value());
    for (Revision stale : main.revisions(Fields.STALE_PREVIOUS)) {
      if (isOwn(stale) && live.stream().noneMatch(link -> link.high().equals(stale))) {
        update
            .unsetEntry(Fields.PREVIOUS, stale.toString())
            .unsetEntry(Fields.STALE_PREVIOUS, stale.toString());
      }
    }
  }

  private Write splitDocument(int height) {
    String path = main.path();
    return Write.insertNode(Ids.ofSplit(path, head, height), Ids.splitPath(path, head, height))
        .set(Fields.SPLIT_TIME, Fields.modifiedAt(System.currentTimeMillis()));
  }

  /** Oldest first. */
  private List<Revision> settledAmong(Set<Revision> changes) {
    List<Revision> own = new ArrayList<>(changes);
    own.removeIf(change -> !isOwn(change) || !settled.test(change));
    Collections.sort(own);
    return own;
  }

  private boolean isOwn(Revision revision) {
    return revision.clusterId() == head.clusterId();
  }
}
