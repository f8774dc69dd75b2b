package org.bundlor.pipeline.export;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.bundlor.api.BundlorException;
import org.bundlor.api.export.Download;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.api.store.Table;
import org.bundlor.format.ChangeTree;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.IdRange;
import org.bundlor.format.Ids;
import org.bundlor.format.JournalEntry;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.jspecify.annotations.Nullable;

/**
 * Collects from the journal the exported paths that may differ between two vectors. {@code
 * _modified} would not do: a branch keeps the stamps of its commits, however late it is merged.
 */
final class JournalChanges {
  private static final int PAGE = 100;
  private static final Duration PUBLICATION_WAIT = Duration.ofSeconds(30);
  private static final Duration POLL = Duration.ofMillis(200);

  /** Oak's own bound on how much older than a checkpoint the changes after it can be. */
  private static final Duration MAX_CHANGE_AGE = Duration.ofHours(12);

  /** Roughly what a path costs as text, as an id and as a key, beyond its characters. */
  private static final int BYTES_PER_PATH = 250;

  private static final int BYTES_PER_CHARACTER = 4;

  private final Download download;
  private final PathScope scope;
  private final Function<String, BundlorException> refusal;
  private final Set<String> paths = new HashSet<>();
  private long memoryLeft = Runtime.getRuntime().maxMemory() / 4;

  JournalChanges(Download download, PathScope scope, Function<String, BundlorException> refusal) {
    this.download = download;
    this.scope = scope;
    this.refusal = refusal;
  }

  /** The paths, or null if they would take more than a quarter of the heap. */
  @Nullable Set<String> between(RevisionVector from, RevisionVector to) throws IOException {
    awaitPublication(to);
    // A change to the root's own properties leaves no entry.
    add("/");
    long neededFrom = Long.MAX_VALUE;
    for (Revision last : to) {
      if (!from.covers(last)) {
        Revision first = from.get(last.clusterId());
        readMember(first == null ? new Revision(0, 0, last.clusterId()) : first, last);
        long start =
            Math.max(
                first == null ? 0 : first.timestamp(),
                from.newestTimestamp() - MAX_CHANGE_AGE.toMillis());
        neededFrom = Math.min(neededFrom, start);
      }
    }
    // Collection raises the tail before it deletes, so this also covers the time of the reading.
    requireReach(neededFrom);
    return memoryLeft < 0 ? null : paths;
  }

  /** A checkpoint can be ahead of the root, and so of the journal, for about a second. */
  private void awaitPublication(RevisionVector vector) throws IOException {
    long deadline = System.nanoTime() + PUBLICATION_WAIT.toNanos();
    while (!Basis.root(download).vector(Fields.LAST_REV).covers(vector)) {
      if (System.nanoTime() - deadline > 0) {
        throw refusal.apply("the member that made the checkpoint has not written its journal");
      }
      try {
        Thread.sleep(POLL.toMillis());
      } catch (InterruptedException e) {
        throw Threads.interrupted();
      }
    }
  }

  private void requireReach(long millis) {
    for (Document settings : download.find(Table.SETTINGS, List.of(JournalEntry.TAIL_ID))) {
      long tail = settings.number(JournalEntry.TAIL_FIELD);
      if (tail > millis) {
        throw refusal.apply(
            "the journal reaches back only to %s, and is needed from %s"
                .formatted(Instant.ofEpochMilli(tail), Instant.ofEpochMilli(millis)));
      }
    }
  }

  /** An entry covers the commits up to its revision, so the last needed may be after {@code to}. */
  private void readMember(Revision from, Revision to) {
    String lastNeeded = JournalEntry.id(to);
    IdRange range = JournalEntry.after(from);
    while (true) {
      List<Document> page = download.query(Table.JOURNAL, range, PAGE);
      for (Document document : page) {
        JournalEntry entry = new JournalEntry(document);
        ChangeTree changes = add(entry);
        if (!entry.namesBundledNodes()) {
          addBundledNodes(changes);
        }
        entry.merged().forEach(this::addBranch);
        if (document.id().compareTo(lastNeeded) >= 0 || memoryLeft < 0) {
          return;
        }
      }
      if (page.size() < PAGE) {
        return;
      }
      range = range.resumeAfter(page.get(PAGE - 1).id());
    }
  }

  /** One at a time, because each can name a hundred thousand nodes. */
  private void addBranch(String id) {
    List<Document> found = download.find(Table.JOURNAL, List.of(id));
    if (found.isEmpty()) {
      throw refusal.apply("the journal no longer has the entry " + id + " of a merged branch");
    }
    add(new JournalEntry(found.get(0)));
  }

  /** Any node that the named documents bundle, or once did, may have changed. */
  private void addBundledNodes(ChangeTree changes) {
    List<String> ids = new ArrayList<>();
    changes.forEachPath(
        path -> {
          if (scope.exports(path)) {
            ids.add(Ids.of(path));
          }
        });
    for (int from = 0; from < ids.size() && memoryLeft >= 0; from += PAGE) {
      download
          .find(Table.NODES, ids.subList(from, Math.min(from + PAGE, ids.size())))
          .forEach(document -> document.bundledPaths().forEach(this::add));
    }
  }

  private ChangeTree add(JournalEntry entry) {
    ChangeTree changes = new ChangeTree();
    entry.addChangesTo(changes);
    changes.forEachPath(this::add);
    return changes;
  }

  private void add(String path) {
    if (memoryLeft >= 0 && scope.exports(path) && paths.add(path)) {
      memoryLeft -= BYTES_PER_PATH + (long) BYTES_PER_CHARACTER * path.length();
    }
  }
}
