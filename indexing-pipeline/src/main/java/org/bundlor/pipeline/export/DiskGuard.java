package org.bundlor.pipeline.export;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bundlor.api.Progress;

/**
 * Stops a job that cannot fit on its disk long before the disk is full. A job needs its runs, and
 * as much again for the flat file. Their size is first a guess from the documents' size, then a
 * projection from the finished partitions, and before the merge it is known.
 */
final class DiskGuard {
  /** No real content shrinks further from BSON to runs and flat file together. */
  private static final int BEST_RATIO = 100;

  /** A projection waits for this share of the documents, and is trusted to within this margin. */
  private static final double PROJECT_FROM = 0.05;

  private static final double PROJECTION_MARGIN = 0.5;

  private final FreeSpace disk;
  private final long documentBytes;
  private long finishedDocumentBytes;
  private long runBytes;

  @FunctionalInterface
  interface FreeSpace {
    long bytes() throws IOException;
  }

  DiskGuard(FreeSpace disk, long documentBytes) {
    this.disk = disk;
    this.documentBytes = documentBytes;
  }

  static DiskGuard of(Path directory, long documentBytes) throws IOException {
    return new DiskGuard(Files.getFileStore(directory)::getUsableSpace, documentBytes);
  }

  void checkBeforeDownload(Progress progress) throws IOException {
    require((documentBytes - finishedDocumentBytes) / BEST_RATIO);
    if (disk.bytes() < documentBytes / 2) {
      progress.note(
          "Only %s of disk are free, for an export of about %s of documents"
              .formatted(size(disk.bytes()), size(documentBytes)));
    }
  }

  synchronized void finished(long partitionDocumentBytes, long partitionRunBytes)
      throws IOException {
    finishedDocumentBytes += partitionDocumentBytes;
    runBytes += partitionRunBytes;
    if (finishedDocumentBytes > documentBytes * PROJECT_FROM) {
      double projected = (double) runBytes * documentBytes / finishedDocumentBytes;
      require((long) ((2 * projected - runBytes) * PROJECTION_MARGIN));
    }
  }

  void require(long bytes) throws IOException {
    long free = disk.bytes();
    if (free < bytes) {
      throw new IOException(
          "its disk has %s of free space, and at least %s are needed"
              .formatted(size(free), size(bytes)));
    }
  }

  private static String size(long bytes) {
    return bytes < 10 << 20 ? (bytes >> 10) + " KiB" : (bytes >> 20) + " MiB";
  }
}
