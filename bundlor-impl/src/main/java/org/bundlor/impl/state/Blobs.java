package org.bundlor.impl.state;

import java.io.IOException;
import java.io.InputStream;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.plugins.blob.BlobStoreBlob;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.bundlor.api.BundlorException;
import org.jspecify.annotations.Nullable;

/** Translates between Oak's binaries and the ids that documents hold. */
public record Blobs(BlobStore store) {
  public Blob byId(String id) {
    return new BlobStoreBlob(store, id);
  }

  public @Nullable Blob byReference(String reference) {
    String id = store.getBlobId(reference);
    return id == null ? null : byId(id);
  }

  /** Stores a stream, and closes it. */
  public Blob create(InputStream stream) throws IOException {
    return byId(write(stream));
  }

  /** A binary's id, once it has been copied into this store if it came from elsewhere. */
  public String idOf(Blob blob) {
    if (blob instanceof BlobStoreBlob stored && store.equals(stored.getBlobStore())) {
      return stored.getBlobId();
    }
    String reference = blob.getReference();
    String id = reference == null ? null : store.getBlobId(reference);
    try {
      return id != null ? id : write(blob.getNewStream());
    } catch (IOException e) {
      throw new BundlorException("Cannot store a binary: " + e.getMessage(), e);
    }
  }

  private String write(InputStream stream) throws IOException {
    try (stream) {
      return store.writeBlob(stream);
    }
  }
}
