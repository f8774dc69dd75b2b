package org.bundlor.api.flatfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * The order of a flat file. Paths are compared name by name, so a node is followed by its subtree.
 * Among siblings the preferred names come first; otherwise {@link String#compareTo} decides.
 */
public final class PathOrder implements Comparator<String>, Serializable {
  private static final long serialVersionUID = 1;

  private final SortedSet<String> preferredNames;
  private final byte[][] preferred;

  public PathOrder(Collection<String> preferredNames) {
    this.preferredNames = Collections.unmodifiableSortedSet(new TreeSet<>(preferredNames));
    this.preferred =
        this.preferredNames.stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
  }

  public SortedSet<String> preferredNames() {
    return preferredNames;
  }

  @Override
  public int compare(String a, String b) {
    byte[] left = a.getBytes(UTF_8);
    byte[] right = b.getBytes(UTF_8);
    return compare(left, 0, left.length, right, 0, right.length);
  }

  /** Compares two absolute paths, each given as a range of UTF-8 bytes, without decoding them. */
  public int compare(byte[] a, int aFrom, int aTo, byte[] b, int bFrom, int bTo) {
    int common = Arrays.mismatch(a, aFrom, aTo, b, bFrom, bTo);
    if (common < 0) {
      return 0;
    }
    int aAt = aFrom + common;
    int bAt = bFrom + common;
    int aRank = aAt == aTo ? -2 : rank(a[aAt]);
    int bRank = bAt == bTo ? -2 : rank(b[bAt]);
    boolean isAncestry = (aRank < 0 && bRank < 0) || aTo - aFrom == 1 || bTo - bFrom == 1;
    if (!isAncestry && preferred.length > 0) {
      int nameStart = common;
      while (nameStart > 0 && a[aFrom + nameStart - 1] != '/') {
        nameStart--;
      }
      boolean aPreferred = startsWithPreferredName(a, aFrom + nameStart, aTo);
      if (aPreferred != startsWithPreferredName(b, bFrom + nameStart, bTo)) {
        return aPreferred ? -1 : 1;
      }
    }
    return aRank - bRank;
  }

  /**
   * A name's end sorts before any character. UTF-16 puts U+E000 to U+FFFF, whose lead bytes are EE
   * and EF, after the supplementary characters; UTF-8 has them before.
   */
  private static int rank(byte value) {
    int unsigned = value & 0xff;
    if (unsigned == '/') {
      return -1;
    }
    return unsigned == 0xee || unsigned == 0xef ? unsigned + 0x100 : unsigned;
  }

  private boolean startsWithPreferredName(byte[] path, int from, int to) {
    for (byte[] name : preferred) {
      int end = from + name.length;
      if ((end == to || (end < to && path[end] == '/'))
          && Arrays.equals(name, 0, name.length, path, from, end)) {
        return true;
      }
    }
    return false;
  }
}
