package org.bundlor.pipeline.sort;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.bundlor.pipeline.flatfile.DamagedFileException;
import org.bundlor.pipeline.flatfile.FrameEntry;
import org.bundlor.pipeline.flatfile.FramedFile;
import org.bundlor.pipeline.flatfile.Line;

/**
 * A sorted file of at least one line, and what planning a merge needs to know of it.
 *
 * @param largestFrame the bytes that reading it can take
 * @param omitted sorted keys of the lines that a merge leaves out
 */
public record Run(
    FramedFile file,
    Line first,
    Line last,
    long nodes,
    long bytes,
    int largestFrame,
    List<Line> omitted) {

  public static Run of(FramedFile file) throws IOException {
    List<FrameEntry> entries = file.entries();
    long nodes = 0;
    long bytes = 0;
    int largestFrame = 0;
    for (FrameEntry entry : entries) {
      nodes += entry.frame().nodes();
      bytes += entry.frame().length();
      largestFrame = Math.max(largestFrame, entry.frame().textLength());
    }
    // Runs are not synced, so a power cut can leave either file short.
    if (entries.isEmpty() || bytes != Files.size(file.data())) {
      throw new DamagedFileException(file.data(), "it does not match its list of frames");
    }
    return new Run(
        file,
        file.section().key(entries.get(0).frame().firstPath()),
        file.section().key(entries.get(entries.size() - 1).lastPath()),
        nodes,
        bytes,
        largestFrame,
        List.of());
  }

  public Run without(List<Line> sortedKeys) {
    return new Run(file, first, last, nodes, bytes, largestFrame, sortedKeys);
  }
}
