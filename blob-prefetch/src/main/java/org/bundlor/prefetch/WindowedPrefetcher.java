package org.bundlor.prefetch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.bundlor.api.BundlorException;
import org.bundlor.api.flatfile.FlatFile;
import org.bundlor.api.prefetch.BinaryDemand;
import org.bundlor.api.prefetch.BlobPrefetcher;
import org.bundlor.api.prefetch.Prefetch;

/** Keeps a bounded window of binaries ready in front of the indexer. */
public final class WindowedPrefetcher implements BlobPrefetcher {
  private final BlobStore blobs;
  private final PrefetchSettings settings;

  public WindowedPrefetcher(BlobStore blobs, PrefetchSettings settings) {
    this.blobs = blobs;
    this.settings = settings;
  }

  @Override
  public Prefetch start(FlatFile file, List<BinaryDemand> demands, Path cacheDirectory) {
    try {
      Files.createDirectory(cacheDirectory);
    } catch (IOException e) {
      throw new BundlorException(
          "Cannot create the cache for binaries, %s: %s".formatted(cacheDirectory, e), e);
    }
    List<BinaryDemand> enabled =
        demands.stream()
            .filter(
                demand ->
                    settings.indexes().isEmpty() || settings.indexes().contains(demand.indexPath()))
            .toList();
    Window window = new Window(blobs, settings, cacheDirectory);
    if (!enabled.isEmpty()) {
      window.fillFrom(new Scanner(file, blobs, settings.suffix(), enabled, window));
    }
    return window;
  }
}
