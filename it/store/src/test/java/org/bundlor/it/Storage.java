package org.bundlor.it;

import java.nio.file.Path;
import org.apache.jackrabbit.oak.spi.blob.GarbageCollectableBlobStore;
import org.bundlor.api.mongo.MongoUri;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.impl.embedded.EmbeddedDocumentStore;
import org.bundlor.impl.embedded.FileBlobStores;
import org.bundlor.mongo.MongoDocumentStore;

/** The documents and binaries at a location: a connection string or a directory. */
public record Storage(DocumentStore documents, GarbageCollectableBlobStore blobs)
    implements AutoCloseable {
  public static Storage open(String location) {
    if (MongoUri.isMeant(location)) {
      MongoDocumentStore store = MongoDocumentStore.open(location);
      return new Storage(store, store.blobStore());
    }
    Path directory = Path.of(location);
    return new Storage(
        EmbeddedDocumentStore.open(directory),
        FileBlobStores.open(EmbeddedDocumentStore.blobDirectory(directory)));
  }

  @Override
  public void close() {
    documents.close();
  }
}
