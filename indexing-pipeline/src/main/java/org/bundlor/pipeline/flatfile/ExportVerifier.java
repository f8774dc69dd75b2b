package org.bundlor.pipeline.flatfile;

import java.io.IOException;
import java.io.InputStream;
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
    byte[] stored = Files.readAllBytes(file);
    byte[] text;
    try (InputStream in = Codec.decompressing(contents.compression(), stored)) {
      text = in.readAllBytes();
    } catch (IOException e) {
      throw new DamagedFileException(file, "it cannot be decompressed");
    }
    if (!Arrays.equals(text, Publisher.oakMetadata(contents))) {
      throw new DamagedFileException(file, "it does not agree with " + Manifest.FILE_NAME);
    }
  }

  private static void verify(FrameTable table, Comparator<Line> order, Progress progress)
      throws IOException {
    FramedFile file = table.file();
    Line previous = null;
    for (int i = 0; i < table.size(); i++) {
      FrameEntry entry = table.entry(i);
      List<Line> lines = file.readLines(entry.frame());
      for (Line line : lines) {
        if (previous != null && order.compare(previous, line) >= 0) {
          throw file.damaged(entry.frame(), "has " + file.section().path(line) + " out of order");
        }
        previous = line;
      }
      if (!file.section().path(lines.get(0)).equals(entry.frame().firstPath())
          || !file.section().path(lines.get(lines.size() - 1)).equals(entry.lastPath())) {
        throw file.damaged(entry.frame(), "does not hold the paths that are listed for it");
      }
      progress.advance(lines.size());
    }
  }
}
