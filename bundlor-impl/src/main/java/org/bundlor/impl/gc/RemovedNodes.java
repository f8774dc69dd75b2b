package org.bundlor.impl.gc;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.jackrabbit.oak.commons.sort.StringSort;
import org.bundlor.api.Progress;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.BatchedHistory;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Guard;
import org.bundlor.format.Write;

/**
 * Deletes the documents of nodes that exist for no reader.
 *
 * <p>A document goes only after all below it. Oak reads children at their parent's last revision,
 * so under a parent that is created anew it would miss another member's removal of a child.
 */
final class RemovedNodes implements Closeable {
  private static final int IDS_IN_MEMORY = 20_000;
  private static final int PIN_BITS = 1 << 25;

  private final DocumentStore store;
  private final Sweeper sweeper;
  private final Horizon horizon;
  private final Progress progress;

  /** Removable documents that have to wait for their descendants; on disk if there are many. */
  private final StringSort parents =
      new StringSort(
          IDS_IN_MEMORY,
          Comparator.comparingInt(RemovedNodes::depthOf)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  /** Hashes of the ancestors of what stays. A clash keeps a document until the next run. */
  private final BitSet pinned = new BitSet();

  private final int salt = ThreadLocalRandom.current().nextInt() | 1;
  private long documents;
  private long splits;

  RemovedNodes(Sweeper sweeper, Horizon horizon, Progress progress) {
    store = sweeper.store();
    this.sweeper = sweeper;
    this.horizon = horizon;
    this.progress = progress;
  }

  void collect() throws IOException {
    progress.phase("Collecting removed nodes", "documents", Progress.UNKNOWN);
    // Young ones too, because they pin their ancestors.
    List<Guard> removedOnce = List.of(new Guard.FieldIs(Fields.DELETED_ONCE, true));
    Batches.scan(store, Table.NODES, removedOnce, progress, this::offer);
    new DeadBranches(store, horizon, progress).forEachCreated(this::offer);
    progress.phase("Collecting their parents", "documents", parents.getSize());
    parents.sort();
    List<String> level = new ArrayList<>();
    for (Iterator<String> ids = parents.getIds(); ids.hasNext(); ) {
      String id = ids.next();
      if (level.size() == Batches.SIZE
          || (!level.isEmpty() && depthOf(level.get(0)) != depthOf(id))) {
        collectParents(level);
      }
      level.add(id);
    }
    collectParents(level);
  }

  long documents() {
    return documents;
  }

  long splits() {
    return splits;
  }

  @Override
  public void close() throws IOException {
    parents.close();
  }

  private void offer(List<Document> batch) {
    List<Fate> leaves = new ArrayList<>();
    for (Fate fate : removableAmong(batch)) {
      if (Fate.mayHaveDescendants(fate.document())) {
        try {
          parents.add(fate.document().id());
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      } else {
        leaves.add(fate);
      }
    }
    delete(leaves);
  }

  private void collectParents(List<String> ids) {
    if (!ids.isEmpty()) {
      List<Fate> fates = removableAmong(store.find(Table.NODES, ids));
      fates.removeIf(fate -> pinned.get(bitOf(fate.document().path())));
      delete(fates);
      progress.advance(ids.size());
      ids.clear();
    }
  }

  /** Deals with the others: a living node is no candidate any more, and an open one pins. */
  private List<Fate> removableAmong(List<Document> batch) {
    BatchedHistory history = Batches.history(store);
    List<Fate> removable = new ArrayList<>();
    List<Write> revived = new ArrayList<>();
    for (Fate fate : history.readAll(batch, document -> Fate.of(document, horizon, history))) {
      Document document = fate.document();
      if (fate.kind() == Fate.Kind.REMOVABLE) {
        removable.add(fate);
      } else if (fate.kind() == Fate.Kind.OPEN) {
        pinAncestors(document);
      } else if (document.isTrue(Fields.DELETED_ONCE) && !document.has(Fields.PATTERN)) {
        // On a bundle the flag also warns writers of removed documents below it.
        revived.add(Write.updateUnchanged(document).unset(Fields.DELETED_ONCE));
      }
    }
    sweeper.write(Table.NODES, revived);
    return removable;
  }

  private void delete(List<Fate> fates) {
    BitSet refused =
        sweeper.write(
            Table.NODES,
            fates.stream()
                .map(Fate::document)
                .map(document -> Write.delete(document.id()).ifUnchanged(document))
                .toList());
    List<String> history = new ArrayList<>();
    for (int i = 0; i < fates.size(); i++) {
      if (refused.get(i)) {
        pinAncestors(fates.get(i).document());
      } else {
        documents++;
        history.addAll(fates.get(i).splits());
      }
    }
    splits += sweeper.delete(Table.NODES, history);
  }

  private void pinAncestors(Document document) {
    String path = document.path();
    for (int end = path.indexOf('/', 1); end > 0; end = path.indexOf('/', end + 1)) {
      pinned.set(bitOf(path.substring(0, end)));
    }
  }

  private int bitOf(String path) {
    long hash = salt;
    for (int i = 0; i < path.length(); i++) {
      hash = (hash + path.charAt(i)) * salt;
    }
    return Math.floorMod(Long.hashCode(hash), PIN_BITS);
  }

  private static int depthOf(String id) {
    return Integer.parseInt(id, 0, id.indexOf(':'), 10);
  }
}
