package org.bundlor.pipeline.flatfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Comparator;
import org.bundlor.api.flatfile.PathOrder;

/** The two sorted files of an export. They differ only in how a line spells its path. */
public enum Section {
  /** Oak's file, in which paths stand as they are. */
  MAIN("store-sorted"),
  /** The nodes that Oak's file cannot carry. Paths are URL-encoded, but for their slashes. */
  SIDE("side-nodes");

  private final String baseName;

  Section(String baseName) {
    this.baseName = baseName;
  }

  /** The section for a path in UTF-8. */
  public static Section of(byte[] path) {
    for (byte b : path) {
      if (breaksLine(b)) {
        return SIDE;
      }
    }
    return MAIN;
  }

  /** Whether Oak's reader would take this byte of a path for the end of the path or the line. */
  public static boolean breaksLine(byte b) {
    return b == '|' || b == '\n' || b == '\r';
  }

  public String baseName() {
    return baseName;
  }

  /** The path as this section's lines spell it. */
  public String spell(String path) {
    return this == MAIN ? path : URLEncoder.encode(path, UTF_8).replace("%2F", "/");
  }

  String unspell(String spelled) {
    return this == MAIN ? spelled : URLDecoder.decode(spelled, UTF_8);
  }

  /** A line to compare this section's lines with. */
  public Line key(String path) {
    return Line.key(spell(path).getBytes(UTF_8));
  }

  public String path(Line line) {
    return unspell(new String(line.bytes, line.start, line.pathEnd - line.start, UTF_8));
  }

  /** Whether {@link #path} can decode the line's path. */
  boolean canRead(Line line) {
    try {
      return this == MAIN || !path(line).isEmpty();
    } catch (IllegalArgumentException badEscape) {
      return false;
    }
  }

  public Comparator<Line> comparator(PathOrder order) {
    return this == MAIN
        ? (a, b) -> order.compare(a.bytes, a.start, a.pathEnd, b.bytes, b.start, b.pathEnd)
        : Comparator.comparing(this::path, order);
  }
}
