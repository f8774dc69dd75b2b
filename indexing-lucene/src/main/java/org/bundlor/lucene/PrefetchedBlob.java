package org.bundlor.lucene;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.jackrabbit.oak.plugins.blob.BlobStoreBlob;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.bundlor.api.prefetch.Prefetch;
import org.jspecify.annotations.Nullable;

/** A binary of the flat file, read through the prefetch if there is one. */
final class PrefetchedBlob extends BlobStoreBlob {
  private final @Nullable Prefetch prefetch;

  PrefetchedBlob(BlobStore blobs, String id, @Nullable Prefetch prefetch) {
    super(blobs, id);
    this.prefetch = prefetch;
  }

  @Override
  public InputStream getNewStream() {
    try {
      return prefetch == null
          ? getBlobStore().getInputStream(getBlobId())
          : prefetch.open(getBlobId());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
