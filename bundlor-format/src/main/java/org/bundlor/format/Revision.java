package org.bundlor.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bundlor.format.FormatException.excerpt;

/**
 * The name of one commit: when, and by which cluster member. The natural order is the one that
 * decides which value wins; it is not the order of the text.
 */
public record Revision(long timestamp, int counter, int clusterId) implements Comparable<Revision> {

  /** Parses {@code r<timestamp>-<counter>-<cluster id>}, all three in hex without padding. */
  public static Revision parse(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return parse(bytes, 0, bytes.length);
  }

  static Revision parse(byte[] bytes, int start, int end) {
    long timestamp = -1;
    long counter = -1;
    long number = 0;
    int digits = 0;
    boolean valid = start < end && bytes[start] == 'r';
    for (int i = start + 1; valid && i < end; i++) {
      int c = bytes[i];
      if (c == '-') {
        valid = digits > 0 && counter < 0;
        if (timestamp < 0) {
          timestamp = number;
        } else {
          counter = number;
        }
        number = 0;
        digits = 0;
      } else {
        // Entries are found by their text, so a second spelling would be a revision without any.
        boolean padded = digits == 1 && number == 0;
        valid = ((c >= '0' && c <= '9') || (c >= 'a' && c <= 'f')) && !padded && ++digits <= 15;
        number = (number << 4) | (c <= '9' ? c - '0' : c - 'a' + 10);
      }
    }
    if (!valid || digits == 0 || counter < 0 || Math.max(counter, number) > Integer.MAX_VALUE) {
      throw new FormatException(
          "Not a revision: " + excerpt(new String(bytes, start, end - start, UTF_8)));
    }
    return new Revision(timestamp, (int) counter, (int) number);
  }

  /** The key of a member's entry in {@code _lastRev} and {@code _sweepRev}. */
  public static String memberKey(int clusterId) {
    return "r0-0-" + Integer.toHexString(clusterId);
  }

  /** The first revision of the same member that sorts after this one. */
  public Revision next() {
    return new Revision(timestamp, counter + 1, clusterId);
  }

  public boolean isAfter(Revision other) {
    return compareTo(other) > 0;
  }

  @Override
  public int compareTo(Revision other) {
    if (timestamp != other.timestamp) {
      return Long.compare(timestamp, other.timestamp);
    }
    return counter != other.counter
        ? Integer.compare(counter, other.counter)
        : Integer.compare(clusterId, other.clusterId);
  }

  @Override
  public String toString() {
    return "r"
        + Long.toHexString(timestamp)
        + '-'
        + Integer.toHexString(counter)
        + '-'
        + Integer.toHexString(clusterId);
  }
}
