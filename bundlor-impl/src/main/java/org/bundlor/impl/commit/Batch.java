package org.bundlor.impl.commit;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.Write;
import org.bundlor.impl.cache.Copy;
import org.bundlor.impl.cache.DocumentCache;
import org.jspecify.annotations.Nullable;

/**
 * The writes of several commits for one round trip. Each change is checked against the document as
 * the changes before it will have left it.
 *
 * <p>An ordered batch holds all that is left of each commit. An unordered one holds a commit's
 * point only once its early changes are stored, and has one write for each document.
 */
final class Batch {
  /**
   * One commit's part in one write.
   *
   * @param position which of the commit's early changes it is; their number for the commit point
   * @param after the copy that the cache gets once it is applied
   */
  record Step(
      Commit commit, int position, @Nullable DocumentChange change, Write write, Copy after) {
    boolean isCommitPoint() {
      return position == commit.early.size();
    }
  }

  private final Writer writer;
  private final Branches branches;
  private final boolean ordered;
  private final DocumentCache documents;
  private final Map<String, Copy> copies = new HashMap<>();
  private final List<Step> steps = new ArrayList<>();
  private final Map<String, JointWrite> joint = new LinkedHashMap<>();

  Batch(Writer writer, Branches branches, boolean ordered) {
    this.writer = writer;
    this.branches = branches;
    this.ordered = ordered;
    documents = writer.reader().documents();
  }

  /** Gets the copies that the commits need, in one round trip at most. */
  void fetchFor(Collection<Commit> commits) {
    List<String> ids = new ArrayList<>();
    for (Commit commit : commits) {
      ids.add(Ids.of(commit.rootPath));
      for (int i = commit.nextUnwritten(0);
          i < commit.early.size();
          i = commit.nextUnwritten(i + 1)) {
        DocumentChange change = commit.early.get(i);
        // A new node most likely has no document. If it has, the insert says so.
        if (commit.refusals > 0
            || change.existence() != DocumentChange.Existence.ADDED
            || documents.peek(change.id()) != null) {
          ids.add(change.id());
        }
      }
    }
    copies.putAll(documents.getAll(ids));
  }

  /**
   * Adds what can be written of a commit, or nothing if it throws.
   *
   * @throws Conflict if it has lost against another commit
   * @throws Limits.Refusal if a document would be too large
   */
  void add(Commit commit) {
    Conflicts conflicts = new Conflicts(writer, branches, commit);
    List<Step> own = new ArrayList<>();
    for (int i = commit.nextUnwritten(0);
        i < commit.early.size();
        i = commit.nextUnwritten(i + 1)) {
      DocumentChange change = commit.early.get(i);
      Copy copy = copyOf(change.id());
      Write write = guarded(commit, change, copy, conflicts);
      commit.tie(write);
      own.add(step(commit, i, change, write, copy));
    }
    // Even if it has to wait, a commit point that is bound to fail should do so before any write.
    Step point = commitPoint(commit, conflicts);
    if (ordered || own.isEmpty()) {
      own.add(point);
    }
    conflicts.stopRivals();
    own.forEach(this::append);
  }

  private Step commitPoint(Commit commit, Conflicts conflicts) {
    Copy root = copyOf(Ids.of(commit.rootPath));
    Document rootDocument = root.document();
    if (rootDocument == null) {
      throw removed(commit.rootPath);
    }
    DocumentChange change = commit.rootChange;
    Write point =
        change == null ? Write.update(root.id()) : guarded(commit, change, root, conflicts);
    commit.seal(point, rootDocument);
    return step(commit, commit.early.size(), change, point, root);
  }

  private void append(Step step) {
    String id = step.write().id();
    Copy after = step.after();
    if (!ordered) {
      joint.merge(
          id,
          new JointWrite(copyOf(id), step.write(), after),
          (earlier, later) -> earlier.with(later.write()));
      after = Objects.requireNonNull(joint.get(id)).after();
    }
    copies.put(id, after);
    steps.add(step);
  }

  List<Step> steps() {
    return steps;
  }

  /**
   * Writes the batch, brings the cache up to date, and returns the steps that were applied.
   *
   * @throws org.bundlor.api.store.StoreException if it is not known which those are
   */
  List<Step> send() {
    List<Step> applied = ordered ? sendInOrder() : sendEach();
    list(applied);
    return applied;
  }

  private List<Step> sendInOrder() {
    List<Write> writes = steps.stream().map(Step::write).toList();
    int count = writer.store().writeInOrder(Table.NODES, writes, DocumentStore.NO_DEADLINE);
    steps.subList(0, count).forEach(step -> documents.put(step.after()));
    if (count < steps.size()) {
      Commit stopped = steps.get(count).commit();
      stopped.refusals++;
      // One stale copy makes others likely, and each would cost a round trip of its own.
      steps.subList(count, steps.size()).stream()
          .filter(step -> step.commit() == stopped)
          .forEach(step -> documents.invalidate(step.write().id()));
    }
    return steps.subList(0, count);
  }

  private List<Step> sendEach() {
    List<Write> writes = joint.values().stream().map(JointWrite::write).toList();
    BitSet refused = writer.store().writeEach(Table.NODES, writes, DocumentStore.NO_DEADLINE);
    Set<String> stale = refused.stream().mapToObj(i -> writes.get(i).id()).collect(toSet());
    joint.forEach(
        (id, write) -> {
          if (stale.contains(id)) {
            documents.invalidate(id);
          } else {
            documents.put(write.after());
          }
        });
    steps.stream()
        .filter(step -> stale.contains(step.write().id()))
        .map(Step::commit)
        .distinct()
        .forEach(commit -> commit.refusals++);
    return steps.stream().filter(step -> !stale.contains(step.write().id())).toList();
  }

  boolean holdsCommitPointOf(Commit commit) {
    return steps.stream().anyMatch(step -> step.commit() == commit && step.isCommitPoint());
  }

  /** Forgets all that the steps touch, when it is not known which were applied. */
  void uncache() {
    steps.forEach(step -> documents.invalidate(step.write().id()));
    list(steps);
  }

  private void list(List<Step> stored) {
    Map<String, List<String>> added = new HashMap<>();
    for (Step step : stored) {
      DocumentChange change = step.change();
      if (change != null && change.existence() == DocumentChange.Existence.ADDED) {
        added
            .computeIfAbsent(PathUtils.getParentPath(change.path()), parent -> new ArrayList<>())
            .add(change.id());
      }
    }
    added.forEach(writer.reader().listings()::added);
  }

  private Copy copyOf(String id) {
    return Objects.requireNonNullElseGet(copies.get(id), () -> documents.absent(id));
  }

  private Write guarded(Commit commit, DocumentChange change, Copy copy, Conflicts conflicts) {
    Document document = copy.document();
    boolean added = change.existence() == DocumentChange.Existence.ADDED;
    Write write;
    if (document == null) {
      if (!added) {
        commit.lose(removed(change.path()));
      }
      write = Write.insertNode(change.id(), change.path());
    } else {
      conflicts.check(change, copy, document);
      if (added && writer.reader().contents().of(copy, commit.base.snapshot()) != null) {
        throw new Limits.Refusal(
            change.path(), "an orphaned node is stored under that path; run check");
      }
      write = Write.updateUnchanged(document);
    }
    change.writeTo(write, commit.revision(), document);
    return write;
  }

  private Step step(
      Commit commit, int position, @Nullable DocumentChange change, Write write, Copy copy) {
    new DeadEntries(writer, branches).removeWith(write, copy);
    write.max(Fields.MODIFIED, Fields.modifiedAt(commit.revision().timestamp()));
    Document before = copy.document();
    Document after = before == null ? write.inserted() : write.applyTo(before);
    if (change != null) {
      Limits.checkDocument(change, after);
    }
    return new Step(commit, position, change, write, copy.changedTo(after));
  }

  private static Conflict removed(String path) {
    return new Conflict("Another commit removed " + path, null);
  }
}
