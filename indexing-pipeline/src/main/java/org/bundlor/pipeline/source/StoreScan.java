package org.bundlor.pipeline.source;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.bundlor.api.export.BulkStore;
import org.bundlor.api.export.Download;
import org.bundlor.api.export.Partition;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.IdRange;
import org.jspecify.annotations.Nullable;

/** Pages through a partition of a document store. */
final class StoreScan implements Download.Scan {
  private static final int BATCH_BYTES = 2 << 20;

  /** For reads that are limited by count alone, although any document may be huge. */
  private static final int PAGE = 64;

  private final DocumentStore store;
  private final Deque<String> ids = new ArrayDeque<>();
  private final Deque<IdRange> ranges = new ArrayDeque<>();

  StoreScan(DocumentStore store, Partition partition) {
    this.store = store;
    if (partition instanceof Partition.ByIds byIds) {
      ids.addAll(byIds.ids());
    } else if (partition instanceof Partition.ByRanges byRanges) {
      ranges.addAll(byRanges.ranges());
    } else {
      throw new IllegalArgumentException("This source plans no " + partition);
    }
  }

  @Override
  public Download.@Nullable Batch next() {
    List<byte[]> documents = new ArrayList<>();
    int bytes = 0;
    while (bytes < BATCH_BYTES && !(ids.isEmpty() && ranges.isEmpty())) {
      for (Document document : nextPage()) {
        documents.add(document.bytes());
        bytes += document.size();
      }
    }
    return documents.isEmpty() ? null : new Download.Batch(documents, 0);
  }

  private List<Document> nextPage() {
    if (!ids.isEmpty()) {
      List<String> next = Stream.generate(ids::remove).limit(Math.min(PAGE, ids.size())).toList();
      return store.find(Table.NODES, next);
    }
    IdRange range = ranges.remove();
    List<Document> page =
        store instanceof BulkStore bulk
            ? bulk.readNodes(range, BATCH_BYTES)
            : store.query(Table.NODES, range, PAGE);
    if (!page.isEmpty()) {
      ranges.addFirst(range.resumeAfter(page.get(page.size() - 1).id()));
    }
    return page;
  }

  @Override
  public void close() {}
}
