package org.bundlor.pipeline.flatfile;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A view of one line in a larger array: a path, a bar, a JSON object and a line feed. */
public final class Line {
  final byte[] bytes;
  final int start;
  final int pathEnd;
  final int end;

  /** The bar is at {@code pathEnd}, and the line feed just before {@code end}. */
  public Line(byte[] bytes, int start, int pathEnd, int end) {
    this.bytes = bytes;
    this.start = start;
    this.pathEnd = pathEnd;
    this.end = end;
  }

  /**
   * The line that begins at {@code start} in a frame's text; null if it lacks its bar or its end.
   */
  static @Nullable Line parse(byte[] text, int start) {
    int pathEnd = start;
    while (pathEnd < text.length && !Section.breaksLine(text[pathEnd])) {
      pathEnd++;
    }
    int lineFeed = pathEnd;
    while (lineFeed < text.length && text[lineFeed] != '\n') {
      lineFeed++;
    }
    return lineFeed < text.length && text[pathEnd] == '|'
        ? new Line(text, start, pathEnd, lineFeed + 1)
        : null;
  }

  /** A line that has only a path, to compare others with. */
  static Line key(byte[] path) {
    return new Line(path, 0, path.length, path.length);
  }

  public int length() {
    return end - start;
  }

  /** Copies the line, and returns a view of the copy. */
  public Line copyTo(byte[] target, int offset) {
    System.arraycopy(bytes, start, target, offset, length());
    return new Line(target, offset, offset + pathEnd - start, offset + length());
  }

  /** The path alone, in an array of its own, so that the line's array can be reused. */
  Line detachedKey() {
    return key(Arrays.copyOfRange(bytes, start, pathEnd));
  }

  public boolean hasPathOf(Line other) {
    return Arrays.equals(bytes, start, pathEnd, other.bytes, other.start, other.pathEnd);
  }
}
