package org.bundlor.it.contract;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.bundlor.impl.embedded.EmbeddedDocumentStore;
import org.bundlor.impl.embedded.FileBlobStores;
import org.bundlor.mongo.MongoDocumentStore;
import org.bundlor.rules.LayeredRules;
import org.bundlor.testing.TestMongo;

/** An empty document store and blob store, and the node stores that a test opens on them. */
final class Backend implements AutoCloseable {
  static final StoreSettings SETTINGS =
      StoreSettings.defaults().withSyncInterval(Duration.ofMillis(50));

  final DocumentStore documents;
  final BlobStore blobs;

  /** Null for the embedded store. */
  final String uri;

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  private Backend(DocumentStore documents, BlobStore blobs, String uri) {
    this.documents = documents;
    this.blobs = blobs;
    this.uri = uri;
    opened.push(documents);
  }

  static Backend embedded(Path directory) {
    return new Backend(
        EmbeddedDocumentStore.open(directory),
        FileBlobStores.open(EmbeddedDocumentStore.blobDirectory(directory)),
        null);
  }

  static Backend mongo() {
    return mongo(TestMongo.fresh());
  }

  static Backend mongo(TestMongo database) {
    MongoDocumentStore documents = MongoDocumentStore.open(database.uri());
    Backend backend = new Backend(documents, documents.blobStore(), database.uri());
    backend.opened.add(database);
    return backend;
  }

  BundlorNodeStore open() {
    return open(SETTINGS);
  }

  BundlorNodeStore open(StoreSettings settings) {
    return closedLater(BundlorNodeStore.open(documents, blobs, new LayeredRules(), settings));
  }

  /** A reader with cold caches. */
  BundlorNodeStore openReadOnly() {
    return closedLater(BundlorNodeStore.openReadOnly(documents, blobs, SETTINGS));
  }

  @Override
  public void close() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  private BundlorNodeStore closedLater(BundlorNodeStore store) {
    opened.push(store);
    return store;
  }
}
