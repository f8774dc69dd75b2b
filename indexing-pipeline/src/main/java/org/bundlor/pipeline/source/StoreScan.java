package org.bundlor.pipeline.source;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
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

  /** A store limits a page by count alone, and any document may be huge. */
  private static final int MAX_PAGE = 16;

  private final DocumentStore store;
  private final Deque<String> ids = new ArrayDeque<>();
  private final Deque<IdRange> ranges = new ArrayDeque<>();
  private int pageSize = 1;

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
      int pageStart = bytes;
      for (Document document : nextPage()) {
        documents.add(document.bytes());
        bytes += document.size();
      }
      pageSize = bytes - pageStart > BATCH_BYTES ? 1 : Math.min(2 * pageSize, MAX_PAGE);
    }
    return documents.isEmpty() ? null : new Download.Batch(documents, 0);
  }

  private List<Document> nextPage() {
    if (!ids.isEmpty()) {
      return store.find(Table.NODES, List.of(ids.remove()));
    }
    IdRange range = ranges.remove();
    List<Document> page = store.query(Table.NODES, range, pageSize);
    if (page.size() == pageSize) {
      ranges.addFirst(range.resumeAfter(page.get(pageSize - 1).id()));
    }
    return page;
  }

  @Override
  public void close() {}
}
