package org.bundlor.it.suites;

import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.bundlor.api.bundling.RuleSet;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.bundlor.testing.Trees;

/** A node store with default settings. Subclasses clear its back end away on close. */
class OpenStore implements AutoCloseable {
  private final DocumentStore documents;
  private final BlobStore blobs;
  private final BundlorNodeStore store;

  OpenStore(DocumentStore documents, BlobStore blobs, RuleSet rules) {
    this.documents = documents;
    this.blobs = blobs;
    store = BundlorNodeStore.open(documents, blobs, root -> rules, StoreSettings.defaults());
  }

  BundlorNodeStore nodeStore() {
    return store;
  }

  long bundledNodes() {
    return Patterns.bundledNodesIn(documents);
  }

  /** Fails unless a reader that shares no cache with this store finds the same tree. */
  void assertStored() {
    store.publish();
    try (var cold = BundlorNodeStore.openReadOnly(documents, blobs, StoreSettings.defaults())) {
      Trees.assertSame(store.getRoot(), cold.getRoot());
    }
  }

  @Override
  public void close() {
    store.close();
  }
}
