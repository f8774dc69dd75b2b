package org.bundlor.pipeline.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.format.BatchedHistory;
import org.bundlor.format.Document;
import org.bundlor.format.FormatException;
import org.bundlor.format.Ids;
import org.bundlor.format.Resolver;
import org.bundlor.format.RevisionVector;
import org.bundlor.format.Snapshot;
import org.bundlor.pipeline.flatfile.Section;

/**
 * Makes a line of every node that documents hold at a checkpoint, unless it is hidden or outside
 * the scope. It belongs to one thread.
 */
public final class Transformer {
  /** Bounds the commit roots and split documents that are in memory for one round of lookups. */
  private static final int MAX_LOOKUPS = 512;

  private final Snapshot snapshot;
  private final RevisionVector swept;
  private final PathScope scope;
  private final boolean keepsAll;
  private final BatchedHistory history;
  private final Resolver resolver = new Resolver();
  private final LineBuilder line = new LineBuilder();

  /**
   * Creates a transformer for one checkpoint.
   *
   * @param swept the root's {@code _sweepRev}, read before any of the documents
   * @param lookup fetches those of some documents of {@code nodes} that exist
   */
  public Transformer(
      RevisionVector checkpoint,
      RevisionVector swept,
      PathScope scope,
      Function<Collection<String>, List<Document>> lookup) {
    this.snapshot = Snapshot.of(checkpoint);
    this.swept = swept;
    this.scope = scope;
    this.keepsAll = scope.equals(PathScope.ALL);
    this.history = new BatchedHistory(lookup);
  }

  /** Hands on all lines of these documents, in no order, before it returns. */
  public void transform(List<byte[]> documents, LineSink sink) throws IOException {
    List<Document> waiting = new ArrayList<>();
    for (byte[] bson : documents) {
      Document document = Document.of(bson);
      if (!tryTransform(document, sink)) {
        waiting.add(document);
        if (history.missingCount() >= MAX_LOOKUPS) {
          finish(waiting, sink);
          waiting.clear();
        }
      }
    }
    finish(waiting, sink);
  }

  private void finish(List<Document> documents, LineSink sink) throws IOException {
    for (List<Document> waiting = documents; !waiting.isEmpty(); ) {
      history.fetchMissing();
      List<Document> stillWaiting = new ArrayList<>();
      for (Document document : waiting) {
        if (!tryTransform(document, sink)) {
          stillWaiting.add(document);
        }
      }
      waiting = stillWaiting;
    }
    history.trim();
  }

  /** False if the document must wait for a lookup. */
  private boolean tryTransform(Document document, LineSink sink) throws IOException {
    if (document.isSplit()) {
      return true;
    }
    String path = document.path();
    // A bundle has no node in the scope unless its root is in it too.
    if (!scope.exports(path)) {
      return true;
    }
    boolean exists;
    try {
      exists = resolver.resolve(document, snapshot, swept, history);
    } catch (FormatException e) {
      throw new FormatException("The document of " + path + " is malformed: " + e.getMessage(), e);
    }
    if (history.takeMissed()) {
      return false;
    }
    if (exists) {
      emitNodes(path, sink);
    }
    return true;
  }

  private void emitNodes(String path, LineSink sink) throws IOException {
    byte[] pathBytes = path.getBytes(UTF_8);
    boolean mayCopyPaths = keepsAll && Section.of(pathBytes) == Section.MAIN;
    byte[] keys = resolver.keyBuffer();
    for (int node = 0; node < resolver.nodeCount(); node++) {
      int from = resolver.relativePathStart(node);
      int to = resolver.relativePathEnd(node);
      line.clear();
      if (mayCopyPaths && isPlain(keys, from, to)) {
        line.append(pathBytes);
        if (node > 0 && pathBytes.length > 1) {
          line.append('/');
        }
        line.append(keys, from, to);
        sink.accept(Section.MAIN, line.finish(resolver, node));
      } else {
        emitNode(node == 0 ? path : Ids.childPath(path, resolver.relativePath(node)), node, sink);
      }
    }
  }

  private void emitNode(String path, int node, LineSink sink) throws IOException {
    if (scope.exports(path)) {
      Section section = Section.of(path.getBytes(UTF_8));
      line.append(section.spell(path).getBytes(UTF_8));
      sink.accept(section, line.finish(resolver, node));
    }
  }

  /** Whether a stored relative path is visible, and can stand in the main file as it is. */
  private static boolean isPlain(byte[] keys, int from, int to) {
    byte previous = '/';
    for (int i = from; i < to; i++) {
      byte b = keys[i];
      if (b == '\\' || Section.breaksLine(b) || (b == ':' && previous == '/')) {
        return false;
      }
      previous = b;
    }
    return true;
  }
}
