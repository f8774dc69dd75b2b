package org.bundlor.impl.check;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.jackrabbit.oak.commons.sort.StringSort;
import org.apache.jackrabbit.oak.spi.blob.GarbageCollectableBlobStore;
import org.bundlor.api.Progress;
import org.bundlor.api.store.StoreException;

/**
 * Finds missing binaries without reading any: it sorts the chunks in use, and compares them with
 * the blob store's list. Both go to temporary files if they are long.
 */
final class BlobCheck implements Closeable {
  private static final int IDS_IN_MEMORY = 50_000;
  private static final int AT_ONCE = 200;

  /** Stands for the chunks of a binary whose id cannot be resolved. No store lists it. */
  private static final String UNRESOLVED = "-";

  private final GarbageCollectableBlobStore blobs;

  /** A chunk, a space and the id of a document that needs it. */
  private final StringSort needed = new StringSort(IDS_IN_MEMORY, Comparator.naturalOrder());

  BlobCheck(GarbageCollectableBlobStore blobs) {
    this.blobs = blobs;
  }

  void add(Finding finding) throws IOException {
    for (Finding.Binary binary : finding.binaries) {
      for (String chunk : chunksOf(binary.blobId())) {
        needed.add(chunk + " " + finding.document.id());
      }
    }
  }

  /**
   * Reports the nodes that need a missing chunk.
   *
   * @param reread examines documents again, since a binary may have been replaced and collected
   */
  void finish(
      Function<Collection<String>, List<Finding>> reread, Consumer<Fault> faults, Progress progress)
      throws Exception {
    if (needed.isEmpty()) {
      return;
    }
    progress.phase("Listing the blob store", "binaries", Progress.UNKNOWN);
    try (StringSort stored = new StringSort(IDS_IN_MEMORY, Comparator.naturalOrder())) {
      for (Iterator<String> ids = blobs.getAllChunkIds(0); ids.hasNext(); progress.advance(1)) {
        stored.add(withoutLength(ids.next()));
      }
      stored.sort();
      needed.sort();
      Map<String, Set<String>> missing = new HashMap<>();
      Iterator<String> chunks = stored.getIds();
      String present = "";
      for (String line : needed) {
        String[] need = line.split(" ", 2);
        while (present.compareTo(need[0]) < 0 && chunks.hasNext()) {
          present = chunks.next();
        }
        if (!present.equals(need[0])) {
          missing.computeIfAbsent(need[1], id -> new HashSet<>()).add(need[0]);
        }
        if (missing.size() == AT_ONCE) {
          report(missing, reread, faults);
        }
      }
      report(missing, reread, faults);
    }
  }

  @Override
  public void close() throws IOException {
    needed.close();
  }

  private void report(
      Map<String, Set<String>> missing,
      Function<Collection<String>, List<Finding>> reread,
      Consumer<Fault> faults) {
    for (Finding finding : reread.apply(missing.keySet())) {
      Set<String> chunks = missing.getOrDefault(finding.document.id(), Set.of());
      for (Finding.Binary binary : finding.binaries) {
        if (chunksOf(binary.blobId()).stream().anyMatch(chunks::contains)) {
          String message = "A binary of its property '%s' is missing from the blob store";
          faults.accept(
              new Fault(Fault.Kind.BLOB, binary.path(), message.formatted(binary.property())));
        }
      }
    }
    missing.clear();
  }

  private List<String> chunksOf(String blobId) {
    List<String> chunks = new ArrayList<>();
    try {
      blobs.resolveChunks(blobId).forEachRemaining(chunk -> chunks.add(withoutLength(chunk)));
      return chunks;
    } catch (IOException | RuntimeException e) {
      // An outage says nothing about the binary.
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof StoreException outage) {
          throw outage;
        }
      }
      return List.of(UNRESOLVED);
    }
  }

  /** Old ids have none. */
  private static String withoutLength(String chunk) {
    return chunk.split("#", 2)[0];
  }
}
