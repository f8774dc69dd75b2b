package org.bundlor.impl.gc;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.bundlor.api.Progress;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.BatchedHistory;
import org.bundlor.format.Document;
import org.bundlor.format.Guard;

/** Hands on the documents of a scan in portions that are bounded in number and in bytes. */
final class Batches {
  static final int SIZE = 500;
  private static final int MAX_BYTES = 8 << 20;

  private Batches() {}

  static void scan(
      DocumentStore store,
      Table table,
      List<Guard> conditions,
      Progress progress,
      Consumer<List<Document>> consumer) {
    try (DocumentStore.Scan scan = store.scan(table, conditions)) {
      for (List<Document> batch = next(scan); !batch.isEmpty(); batch = next(scan)) {
        consumer.accept(batch);
        progress.advance(batch.size());
      }
    }
  }

  /** Lookups for one batch, so that its copies are newer than the batch and go with it. */
  static BatchedHistory history(DocumentStore store) {
    return new BatchedHistory(ids -> store.find(Table.NODES, ids));
  }

  private static List<Document> next(DocumentStore.Scan scan) {
    List<Document> batch = new ArrayList<>();
    long bytes = 0;
    while (batch.size() < SIZE && bytes < MAX_BYTES) {
      Document document = scan.next();
      if (document == null) {
        break;
      }
      batch.add(document);
      bytes += document.size();
    }
    return batch;
  }
}
