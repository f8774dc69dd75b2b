package org.bundlor.pipeline.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.format.BatchedHistory;
import org.bundlor.format.Document;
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
  /** Fetches those of some documents of {@code nodes} that exist, unless they pass a size. */
  @FunctionalInterface
  public interface Lookup {
    Optional<List<Document>> findWithin(Collection<String> ids, long bytes);
  }

  private static final int MAX_LOOKUPS = 512;

  /** Bounds the commit roots and split documents that several waiting documents hold together. */
  private static final long MAX_LOOKUP_BYTES = 16 << 20;

  private final Snapshot snapshot;
  private final RevisionVector swept;
  private final PathScope scope;
  private final boolean keepsAll;
  private final Lookup lookup;
  private final Resolver resolver = new Resolver();
  private final LineBuilder line = new LineBuilder();
  private BatchedHistory history = new BatchedHistory(this::fetch);
  private long lookupBytesLeft;

  /**
   * Creates a transformer for one checkpoint.
   *
   * @param swept the root's {@code _sweepRev}, read before any of the documents
   */
  public Transformer(
      RevisionVector checkpoint, RevisionVector swept, PathScope scope, Lookup lookup) {
    this.snapshot = Snapshot.of(checkpoint);
    this.swept = swept;
    this.scope = scope;
    this.keepsAll = scope.equals(PathScope.ALL);
    this.lookup = lookup;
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
    // What one document needs cannot be divided.
    lookupBytesLeft = documents.size() > 1 ? MAX_LOOKUP_BYTES : Long.MAX_VALUE;
    for (List<Document> waiting = documents; !waiting.isEmpty(); ) {
      history.fetchMissing();
      if (lookupBytesLeft < 0) {
        // That history now takes the documents that were not fetched for absent.
        history = new BatchedHistory(this::fetch);
        finish(tryAll(waiting.subList(0, waiting.size() / 2), sink), sink);
        finish(tryAll(waiting.subList(waiting.size() / 2, waiting.size()), sink), sink);
        return;
      }
      waiting = tryAll(waiting, sink);
    }
    history.trim();
  }

  private List<Document> fetch(Collection<String> ids) {
    Optional<List<Document>> found = lookup.findWithin(ids, lookupBytesLeft);
    lookupBytesLeft =
        found.isEmpty()
            ? -1
            : lookupBytesLeft - found.get().stream().mapToLong(Document::size).sum();
    return found.orElse(List.of());
  }

  /** Returns those that must wait for a lookup. */
  private List<Document> tryAll(List<Document> documents, LineSink sink) throws IOException {
    List<Document> waiting = new ArrayList<>();
    for (Document document : documents) {
      if (!tryTransform(document, sink)) {
        waiting.add(document);
      }
    }
    return waiting;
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
    boolean exists = resolver.resolve(document, snapshot, swept, history);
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
