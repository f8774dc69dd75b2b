package org.bundlor.pipeline.flatfile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;

/** Checks that an export is complete, matches its checksums and is in order. Needs no store. */
public final class ExportVerifier {
  private ExportVerifier() {}

  /**
   * Reads the whole export, and returns it if it is sound.
   *
   * @throws BundlorException naming the first fault
   */
  public static StoredFlatFile verify(Path directory, Progress progress) {
    StoredFlatFile export = StoredFlatFile.open(directory);
    progress.phase("Verifying", "nodes", export.nodeCount());
    try {
      verifyMetadata(directory, export.manifest().contents());
      for (Section section : Section.values()) {
        verify(export.table(section), section.comparator(export.order()), progress);
      }
    } catch (IOException e) {
      throw StoredFlatFile.unreadable(e);
    }
    return export;
  }

  private static void verifyMetadata(Path directory, Contents contents) throws IOException {
    Path file = Publisher.metadataFile(directory, contents.compression());
    byte[] expected = Publisher.oakMetadata(contents);
    byte[] text =
        Codec.decompress(contents.compression(), Files.readAllBytes(file), expected.length);
    if (!Arrays.equals(text, expected)) {
      throw new DamagedFileException(file, "it does not agree with " + Manifest.FILE_NAME);
    }
  }

  private static void verify(FrameTable table, Comparator<Line> order, Progress progress)
      throws IOException {
    FramedFile file = table.file();
    Line previous = null;
    for (int i = 0; i < table.size(); i++) {
      List<Line> lines = table.readLines(i);
      for (Line line : lines) {
        if (previous != null && order.compare(previous, line) >= 0) {
          throw file.damaged(
              table.entry(i).frame(), "has " + file.section().path(line) + " out of order");
        }
        previous = line;
      }
      progress.advance(lines.size());
    }
  }
}
