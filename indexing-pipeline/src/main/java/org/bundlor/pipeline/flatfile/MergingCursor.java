package org.bundlor.pipeline.flatfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.NoSuchElementException;
import java.util.function.Predicate;
import org.bundlor.api.flatfile.FlatFileCursor;
import org.bundlor.api.flatfile.PathFilter;
import org.bundlor.api.flatfile.PathOrder;
import org.jspecify.annotations.Nullable;

/** Reads the main file and the side file as one. */
final class MergingCursor implements FlatFileCursor {
  private final PathOrder order;
  private final SectionReader main;
  private final SectionReader side;
  private @Nullable Line line;
  private Section section = Section.MAIN;
  private @Nullable String path;
  private long position;

  MergingCursor(PathOrder order, FrameTable main, FrameTable side) {
    this.order = order;
    this.main = new SectionReader(main);
    this.side = new SectionReader(side);
  }

  @Override
  public boolean next() {
    Line inMain;
    Line inSide;
    try {
      inMain = main.peek();
      inSide = side.peek();
    } catch (IOException e) {
      throw StoredFlatFile.unreadable(e);
    }
    boolean sideFirst =
        inSide != null
            && (inMain == null
                || order.compare(Section.SIDE.path(inSide), Section.MAIN.path(inMain)) < 0);
    SectionReader reader = sideFirst ? side : main;
    line = sideFirst ? inSide : inMain;
    section = reader.section();
    path = null;
    position = main.position() + side.position();
    if (line == null) {
      return false;
    }
    reader.advance();
    return true;
  }

  @Override
  public void seek(String from) {
    moveBefore(candidate -> order.compare(candidate, from) >= 0);
  }

  @Override
  public void seekPast(String root) {
    moveBefore(
        candidate -> order.compare(candidate, root) > 0 && !PathFilter.contains(root, candidate));
  }

  @Override
  public String path() {
    if (path == null) {
      path = section.path(current());
    }
    return path;
  }

  @Override
  public String json() {
    Line current = current();
    return new String(current.bytes, current.pathEnd + 1, current.end - current.pathEnd - 2, UTF_8);
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public void close() {
    // A framed file is open only while a frame is read.
  }

  private void moveBefore(Predicate<String> reached) {
    try {
      main.seek(reached);
      side.seek(reached);
    } catch (IOException e) {
      throw StoredFlatFile.unreadable(e);
    }
    line = null;
    path = null;
    position = main.position() + side.position();
  }

  private Line current() {
    if (line == null) {
      throw new NoSuchElementException("The cursor is not on a node.");
    }
    return line;
  }
}
