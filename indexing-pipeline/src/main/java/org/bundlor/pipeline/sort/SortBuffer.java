package org.bundlor.pipeline.sort;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.bundlor.pipeline.flatfile.FrameWriter;
import org.bundlor.pipeline.flatfile.FramedFile;
import org.bundlor.pipeline.flatfile.Line;

/**
 * Collects lines in memory and writes them as a sorted run. Its slabs are kept from one run to the
 * next, so that the garbage collector has no text to move. It belongs to one thread.
 */
public final class SortBuffer {
  /** Small enough not to be a "humongous" object for G1. */
  private static final int SLAB_BYTES = 256 << 10;

  /** A line's view, and the references to it here and in the sort. */
  private static final int BYTES_PER_LINE = 48;

  private final Comparator<Line> order;
  private final List<byte[]> slabs = new ArrayList<>();
  private final List<Line> lines = new ArrayList<>();
  private int slabsInUse;
  private int slabOffset = SLAB_BYTES;
  private long size;

  public SortBuffer(Comparator<Line> order) {
    this.order = order;
  }

  /** Copies the line, whatever its length. */
  public void add(Line line) {
    int length = line.length();
    size += length + BYTES_PER_LINE;
    if (length > SLAB_BYTES / 8) {
      lines.add(line.copyTo(new byte[length], 0));
      return;
    }
    if (slabOffset + length > SLAB_BYTES) {
      if (slabsInUse++ == slabs.size()) {
        slabs.add(new byte[SLAB_BYTES]);
      }
      slabOffset = 0;
    }
    lines.add(line.copyTo(slabs.get(slabsInUse - 1), slabOffset));
    slabOffset += length;
  }

  /** The memory that the lines take. */
  public long size() {
    return size;
  }

  /** Writes the lines in order, each path once, and empties the buffer. */
  public void spill(FramedFile run) throws IOException {
    lines.sort(order);
    try (FrameWriter out = new FrameWriter(run, Runnable::run)) {
      for (Line line : lines) {
        out.write(line);
      }
      out.finish();
    }
    lines.clear();
    slabsInUse = 0;
    slabOffset = SLAB_BYTES;
    size = 0;
  }
}
