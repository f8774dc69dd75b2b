package org.bundlor.impl.gc;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.jackrabbit.oak.plugins.blob.BlobReferenceRetriever;
import org.apache.jackrabbit.oak.plugins.blob.ReferenceCollector;
import org.apache.jackrabbit.oak.plugins.blob.datastore.DataStoreBlobStore;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Guard;
import org.bundlor.format.Values;

/** Lists the binaries that any revision of any document holds, committed or not. */
record BlobReferences(DocumentStore store, BlobStore blobs, Progress progress)
    implements BlobReferenceRetriever {
  private static final Guard HOLDS_BINARY = new Guard.FieldIs(Fields.BINARY, 1L);

  @Override
  public void collectReferences(ReferenceCollector collector) {
    progress.phase("Listing the binaries in use", "documents", Progress.UNKNOWN);
    long since = Fields.modifiedAt(store.currentTimeMillis() - Horizon.WRITE_WINDOW.toMillis());
    scan(List.of(HOLDS_BINARY), collector);
    // A move or a split during the scan can have taken a reference to where the scan had been.
    scan(List.of(HOLDS_BINARY, new Guard.FieldAtLeast(Fields.MODIFIED, since)), collector);
    scan(
        List.of(
            HOLDS_BINARY,
            new Guard.FieldAtLeast(Fields.SPLIT_TYPE, 0),
            new Guard.FieldAtLeast(Fields.SPLIT_TIME, since)),
        collector);
  }

  private void scan(List<Guard> conditions, ReferenceCollector collector) {
    Batches.scan(
        store,
        Table.NODES,
        conditions,
        progress,
        batch -> batch.forEach(document -> collect(document, collector)));
  }

  private void collect(Document document, ReferenceCollector collector) {
    document.changes().values().stream()
        .flatMap(entries -> entries.values().stream())
        .filter(Objects::nonNull)
        .flatMap(text -> Values.blobIds(text).stream())
        .distinct()
        .forEach(id -> collector.addReference(asListed(id), document.path()));
  }

  /** Old data has ids without a length, which would not match the data store's list. */
  private String asListed(String id) {
    if (!(blobs instanceof DataStoreBlobStore) || id.contains("#")) {
      return id;
    }
    try {
      return id + "#" + blobs.getBlobLength(id);
    } catch (IOException e) {
      throw new BundlorException(
          ("Cannot find the binary %s, so none was removed. See whether this is the repository's"
                  + " data store, and run check.")
              .formatted(id),
          e);
    }
  }
}
