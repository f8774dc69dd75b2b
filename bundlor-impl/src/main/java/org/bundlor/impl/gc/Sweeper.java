package org.bundlor.impl.gc;

import java.util.BitSet;
import java.util.List;
import org.apache.jackrabbit.oak.commons.collections.ListUtils;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Write;

/** The one way in which a collection writes. In a dry run it takes every write as accepted. */
record Sweeper(DocumentStore store, boolean dryRun) {
  /** Sends writes to different documents, and returns the positions of those that were refused. */
  BitSet write(Table table, List<Write> writes) {
    return dryRun || writes.isEmpty()
        ? new BitSet()
        : store.writeEach(table, writes, DocumentStore.NO_DEADLINE);
  }

  /** Deletes documents that never change, and tells how many were there. */
  long delete(Table table, List<String> ids) {
    long deleted = 0;
    for (List<String> some : ListUtils.partitionList(ids, Batches.SIZE)) {
      deleted +=
          some.size() - write(table, some.stream().map(Write::delete).toList()).cardinality();
    }
    return deleted;
  }
}
