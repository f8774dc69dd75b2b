package org.bundlor.launcher;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.bundlor.api.BundlorException;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Ids;
import org.bundlor.impl.embedded.EmbeddedDocumentStore;
import org.bundlor.impl.embedded.FileBlobStores;
import org.bundlor.mongo.MongoDocumentStore;
import org.jspecify.annotations.Nullable;

/**
 * Puts the plain classes together for one command, as Declarative Services do in Felix. Each part
 * is opened when it is first asked for, and all are closed in reverse. For one thread.
 */
final class Wiring implements AutoCloseable {
  private final StoreLocation location;
  private final boolean writes;
  private final ProgressPrinter progress;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private @Nullable DocumentStore documents;
  private @Nullable BlobStore blobs;

  Wiring(StoreLocation location, boolean writes, ProgressPrinter progress) {
    this.location = location;
    this.writes = writes;
    this.progress = progress;
  }

  StoreLocation location() {
    return location;
  }

  ProgressPrinter progress() {
    return progress;
  }

  /** The documents of a repository that must exist. */
  DocumentStore documents() {
    if (documents != null) {
      return documents;
    }
    if (location instanceof StoreLocation.Embedded embedded
        && !EmbeddedDocumentStore.exists(embedded.directory())) {
      throw noRepository(embedded.directory().toString());
    }
    DocumentStore store = openDocuments();
    if (store.find(Table.NODES, Ids.ROOT) == null) {
      throw noRepository(store.location());
    }
    return store;
  }

  /** The blob store, once a sample has shown that it is the repository's own. */
  BlobStore blobs() {
    if (blobs == null) {
      BlobSample sample = BlobSample.of(documents());
      Path folder = location.blobs();
      BlobStore store;
      if (folder == null) {
        store = ((MongoDocumentStore) documents()).blobStore();
      } else {
        if (!Files.isDirectory(folder)) {
          sample.requireNoneStored(folder.toString());
        }
        store = closeLater(FileBlobStores.open(folder));
      }
      sample.requireIn(store, folder == null ? "MongoDB's blobs collection" : folder.toString());
      blobs = store;
    }
    return blobs;
  }

  /** Closes a part of the command's own before the parts that were opened earlier. */
  <T extends AutoCloseable> T closeLater(T part) {
    opened.push(part);
    return part;
  }

  @Override
  public void close() throws Exception {
    // An interrupt has done its work by now, and would make the clean-up fail too.
    Thread.interrupted();
    documents = null;
    blobs = null;
    Exception failure = null;
    while (!opened.isEmpty()) {
      try {
        opened.pop().close();
      } catch (Exception e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private DocumentStore openDocuments() {
    if (location instanceof StoreLocation.Embedded embedded) {
      Path directory = embedded.directory();
      documents =
          writes
              ? EmbeddedDocumentStore.open(directory)
              : EmbeddedDocumentStore.openReadOnly(directory);
    } else {
      documents = MongoDocumentStore.open(((StoreLocation.Mongo) location).uri().withSecrets());
    }
    return closeLater(documents);
  }

  private static BundlorException noRepository(String where) {
    return new BundlorException(
        "There is no repository in %s: the store is empty. Check --store, or create one with 'bundlor import'."
            .formatted(where));
  }
}
