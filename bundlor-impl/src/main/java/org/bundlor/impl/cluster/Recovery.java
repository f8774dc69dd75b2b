package org.bundlor.impl.cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.ChangeTree;
import org.bundlor.format.Commits;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Guard;
import org.bundlor.format.Ids;
import org.bundlor.format.JournalEntry;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.format.SplitLink;
import org.bundlor.format.Write;
import org.bundlor.impl.journal.BranchCommit;
import org.bundlor.impl.journal.JournalProperties;
import org.bundlor.impl.journal.PackedPaths;
import org.jspecify.annotations.Nullable;

/**
 * Finishes what the last holder of a cluster id left: its unfinished commits are undone and its
 * finished ones published. The caller has made sure that it writes no more. Safe to repeat.
 */
final class Recovery {
  /** A split may come this long before the publication of a merge that it moves. */
  private static final long SPLIT_SLACK_MILLIS = 60_000;

  private final DocumentStore store;
  private final int clusterId;
  private final Document root;
  private final RevisionVector published;
  private final RevisionVector swept;
  private final Publication publication = new Publication(JournalProperties.NONE);
  private final Map<Revision, Boolean> outcomes = new HashMap<>();
  private ChangeTree changed = new ChangeTree();
  private long changedBytes;
  private long unannouncedSince;
  private Revision newest;

  Recovery(DocumentStore store, int clusterId) {
    this.store = store;
    this.clusterId = clusterId;
    root = Repositories.root(store);
    published = root.vector(Fields.LAST_REV);
    swept = root.vector(Fields.SWEEP_REV);
    Revision last = published.get(clusterId);
    newest = last == null ? new Revision(0, 0, clusterId) : last;
  }

  /** Whether moving the id's sweep revision on could make an uncommitted change visible. */
  boolean isUnswept() {
    return published.get(clusterId) != null && !swept.covers(newest);
  }

  /** Recovers the id, whose last holder started at {@code startTime}. */
  void run(long startTime) {
    Revision last = published.get(clusterId);
    Revision sweep = swept.get(clusterId);
    long since =
        last == null
            ? startTime
            : sweep == null ? 0 : Math.min(last.timestamp(), sweep.timestamp());
    unannouncedSince = Fields.modifiedAt(since == 0 ? newest.timestamp() : since);
    List<Guard> recent = List.of(new Guard.FieldAtLeast(Fields.MODIFIED, Fields.modifiedAt(since)));
    try (DocumentStore.Scan scan = store.scan(Table.NODES, recent)) {
      for (Document document; (document = scan.next()) != null; ) {
        examine(document);
      }
    }
    addMergedBranches(last == null ? startTime : last.timestamp());
    if (newest.timestamp() > 0) {
      publication.paths.addAll(changed);
      // A revision of its own, since the last one may have a journal entry that lacks the undoing.
      publication.write(
          store, w -> store.writeEach(Table.NODES, w, DocumentStore.NO_DEADLINE), newest.next());
    }
  }

  private void examine(Document document) {
    Set<Revision> touches = document.touches();
    touches.removeIf(r -> r.clusterId() != clusterId || (swept.covers(r) && published.covers(r)));
    List<Revision> leftovers = new ArrayList<>();
    List<Revision> unpublished = new ArrayList<>();
    for (Revision change : touches) {
      see(change);
      // Branch commits are never taken for committed without a look at the root.
      if (!document.hasEntry(Fields.BRANCH_COMMITS, change.toString())) {
        if (!isCommitted(document, change)) {
          leftovers.add(change);
        } else if (!published.covers(change)) {
          unpublished.add(change);
        }
      }
    }
    Revision stamp = document.vector(Fields.LAST_REV).get(clusterId);
    if (stamp != null) {
      see(stamp);
    }
    // A split ends at its member's head, which need not be a commit. It must end up covered.
    document.revisions(Fields.PREVIOUS).stream().filter(this::isUnpublished).forEach(this::see);
    if (!leftovers.isEmpty()) {
      undo(document, leftovers);
    }
    // It may have had a rollback that nobody was told of, and that has left no trace.
    if (!leftovers.isEmpty() || document.number(Fields.MODIFIED) >= unannouncedSince) {
      name(document.path());
    }
    if (!unpublished.isEmpty()) {
      announce(document);
    }
  }

  private boolean isCommitted(Document document, Revision change) {
    return outcomes.computeIfAbsent(
        change,
        unused -> {
          if (Commits.committedAt(change, document.entry(Fields.REVISIONS, change.toString()))
              != null) {
            return true;
          }
          String commitRoot = Commits.rootOf(document, change);
          return commitRoot != null
              && Commits.committedAt(change, Collisions.stop(store, commitRoot, change, change))
                  != null;
        });
  }

  private void undo(Document document, List<Revision> leftovers) {
    Write undo = Write.update(document.id());
    undo.unsetChanges(document, leftovers);
    if (leftovers.stream().anyMatch(r -> "false".equals(document.entry(Fields.DELETED, "" + r)))) {
      undo.set(Fields.DELETED_ONCE, true);
    }
    store.write(Table.NODES, undo);
  }

  private void announce(Document document) {
    String path = document.path();
    name(path);
    document.bundledPaths().forEach(this::name);
    for (int depth = Ids.depth(path) - 1; depth > 0; depth--) {
      if (!publication.ancestors.add(Ids.ancestor(path, depth))) {
        break;
      }
    }
  }

  /** Adds a path to the journal entry, or to a linked one once that is full. */
  private void name(String path) {
    if (changed.find(path) == null) {
      changed.addPath(path);
      changedBytes += Publisher.journalBytes(path);
    }
    if (changedBytes > Publisher.MAX_JOURNAL_BYTES) {
      Revision id = new Revision(System.currentTimeMillis(), publication.merged.size(), clusterId);
      store.write(Table.JOURNAL, JournalEntry.branch(id, changed));
      publication.merged.add(JournalEntry.branchId(id));
      changed = new ChangeTree();
      changedBytes = 0;
    }
  }

  /** A merge changes only the root; the journal knows what the branch had changed before. */
  private void addMergedBranches(long since) {
    Map<Revision, @Nullable String> values = new HashMap<>(root.entries(Fields.REVISIONS));
    SplitLink.search(
        root,
        id -> store.find(Table.NODES, id),
        link ->
            link.high().clusterId() == clusterId
                && link.high().timestamp() >= since - BranchCommit.MAX_AGE.toMillis(),
        split -> {
          values.putAll(split.entries(Fields.REVISIONS));
          return split.number(Fields.SPLIT_TIME) < Fields.modifiedAt(since - SPLIT_SLACK_MILLIS);
        });
    values.forEach(
        (change, value) -> {
          Revision merge = Commits.committedAt(change, value);
          if (merge != null && !merge.equals(change) && isUnpublished(merge)) {
            see(merge);
            addBranchEntry(JournalEntry.branchId(change));
          }
        });
  }

  private void addBranchEntry(String id) {
    publication.merged.add(id);
    Document entry = store.find(Table.JOURNAL, id);
    if (entry != null) {
      ChangeTree paths = new ChangeTree();
      new JournalEntry(entry).addChangesTo(paths);
      Set<String> parents = new HashSet<>();
      paths.forEachPath(path -> parents.add(Ids.ancestor(path, Math.max(0, Ids.depth(path) - 1))));
      parents.remove("/");
      publication.packedAncestors.add(new PackedPaths(parents));
    }
  }

  private boolean isUnpublished(Revision revision) {
    return revision.clusterId() == clusterId && !published.covers(revision);
  }

  private void see(Revision revision) {
    newest = revision.isAfter(newest) ? revision : newest;
  }
}
