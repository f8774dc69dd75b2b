package org.bundlor.prefetch;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.plugins.blob.BlobStoreBlob;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.bundlor.api.flatfile.FlatFile;
import org.bundlor.api.flatfile.FlatFileCursor;
import org.bundlor.api.index.NodeJson;
import org.bundlor.api.prefetch.BinaryDemand;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs through a flat file and offers the window the binaries that will be read. It only saves
 * time, so it reports no failure: the indexer meets the same one.
 */
record Scanner(
    FlatFile file, BlobStore blobs, String suffix, List<BinaryDemand> demands, Window window)
    implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Scanner.class);

  @Override
  public void run() {
    try (FlatFileCursor cursor = file.cursor()) {
      while (!Thread.currentThread().isInterrupted() && cursor.next()) {
        if (cursor.path().endsWith(suffix)) {
          select(cursor);
        }
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      LOG.debug("The scan for binaries ended early", e);
    }
  }

  private void select(FlatFileCursor cursor) throws InterruptedException {
    String json = cursor.json();
    if (!NodeJson.mayHaveBinary(json)) {
      return;
    }
    String path = cursor.path();
    Map<String, PropertyState> properties =
        NodeJson.properties(json, id -> new BlobStoreBlob(blobs, id));
    if (demands.stream().noneMatch(demand -> demand.covers(path, properties))) {
      return;
    }
    for (PropertyState property : properties.values()) {
      if (property.getType().tag() == Type.BINARY.tag()) {
        for (Blob blob : property.getValue(Type.BINARIES)) {
          offer(((BlobStoreBlob) blob).getBlobId(), cursor.position());
        }
      }
    }
  }

  private void offer(String id, long position) throws InterruptedException {
    try {
      long length = blobs.getBlobLength(id);
      if (!Window.isInlined(id, length)) {
        window.offer(id, length, position);
      }
    } catch (IOException e) {
      LOG.debug("Cannot tell the length of a binary", e);
    }
  }
}
