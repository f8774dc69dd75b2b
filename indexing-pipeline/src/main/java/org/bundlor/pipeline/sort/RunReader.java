package org.bundlor.pipeline.sort;

import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.bundlor.pipeline.flatfile.FrameEntry;
import org.bundlor.pipeline.flatfile.FrameWriter;
import org.bundlor.pipeline.flatfile.FramedFile;
import org.bundlor.pipeline.flatfile.Line;
import org.jspecify.annotations.Nullable;

/**
 * One input of a merge. Its head is either a line of the frame in memory, or the key of a frame
 * that has not been read, and may never have to be decompressed.
 */
final class RunReader {
  private final Run run;
  private final Comparator<Line> order;
  private final boolean sameCompression;
  private List<FrameEntry> entries = List.of();
  private int nextFrame;
  private int nextOmitted;
  private Iterator<Line> lines = Collections.emptyIterator();
  private Line head;
  private boolean headIsLine;

  RunReader(Run run, Comparator<Line> order, FramedFile target) {
    this.run = run;
    this.order = order;
    this.sameCompression = run.file().compression() == target.compression();
    this.head = run.first();
  }

  Line head() {
    return head;
  }

  /**
   * Writes the head, which must be the smallest of all inputs, or else reads the frame behind it.
   *
   * @param rival the smallest head of the other inputs
   * @return whether anything is left
   */
  boolean step(FrameWriter out, @Nullable Line rival) throws IOException {
    if (headIsLine) {
      if (!omitsUpTo(head) || !head.hasPathOf(run.omitted().get(nextOmitted))) {
        out.write(head);
      }
    } else {
      if (nextFrame == 0) {
        entries = run.file().entries();
      }
      FrameEntry entry = entries.get(nextFrame++);
      if (canCopy(entry, out, rival)) {
        out.copy(run.file(), entry);
      } else {
        lines = run.file().readLines(entry.frame()).iterator();
      }
    }
    return advance();
  }

  /** Whether the output would hold exactly this frame, and nothing more in it. */
  private boolean canCopy(FrameEntry entry, FrameWriter out, @Nullable Line rival) {
    if (!sameCompression
        || !entry.anchored()
        || out.endsWith(head)
        || nextFrame == entries.size()
        || !entries.get(nextFrame).anchored()) {
      return false;
    }
    Line following = firstKey(nextFrame);
    return (rival == null || order.compare(following, rival) < 0) && !omitsUpTo(following);
  }

  /** Whether an omitted key lies between the head and {@code limit}, both included. */
  private boolean omitsUpTo(Line limit) {
    List<Line> omitted = run.omitted();
    while (nextOmitted < omitted.size() && order.compare(omitted.get(nextOmitted), head) < 0) {
      nextOmitted++;
    }
    return nextOmitted < omitted.size() && order.compare(omitted.get(nextOmitted), limit) <= 0;
  }

  private boolean advance() {
    headIsLine = lines.hasNext();
    if (headIsLine) {
      head = lines.next();
      return true;
    }
    lines = Collections.emptyIterator();
    if (nextFrame == entries.size()) {
      return false;
    }
    head = firstKey(nextFrame);
    return true;
  }

  private Line firstKey(int frame) {
    return run.file().section().key(entries.get(frame).frame().firstPath());
  }
}
