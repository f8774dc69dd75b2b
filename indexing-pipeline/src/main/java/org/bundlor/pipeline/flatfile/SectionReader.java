package org.bundlor.pipeline.flatfile;

import java.io.IOException;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A position between two lines of one section, with the frame around it in memory. */
final class SectionReader {
  private final FrameTable table;
  private int frame;
  private int line;
  private int loadedFrame = -1;
  private List<Line> lines = List.of();

  SectionReader(FrameTable table) {
    this.table = table;
  }

  Section section() {
    return table.file().section();
  }

  /** The line after the position, or null at the end. */
  @Nullable Line peek() throws IOException {
    return frame < table.size() ? load().get(line) : null;
  }

  /** Moves past the line that {@link #peek} returned. */
  void advance() {
    if (++line == table.entry(frame).frame().nodes()) {
      frame++;
      line = 0;
    }
  }

  /** The number of lines before the position. */
  long position() {
    return table.nodesBefore(frame) + line;
  }

  /** Moves before the first path that is {@code reached}; all later paths must be so too. */
  void seek(Predicate<String> reached) throws IOException {
    frame = firstTrue(table.size(), i -> reached.test(table.entry(i).lastPath()));
    line = 0;
    if (frame < table.size()) {
      List<Line> candidates = load();
      line = firstTrue(candidates.size(), i -> reached.test(section().path(candidates.get(i))));
    }
  }

  private List<Line> load() throws IOException {
    if (loadedFrame != frame) {
      lines = table.readLines(frame);
      loadedFrame = frame;
    }
    return lines;
  }

  private static int firstTrue(int size, IntPredicate test) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
