package org.bundlor.format;

import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/** Seeded input that leans on the characters that the format treats specially. */
final class Samples {
  private static final List<String> PIECES =
      List.of(
          "a",
          "d",
          "_",
          "$",
          ".",
          "\\",
          ":",
          "\"",
          "\n",
          "\u0001",
          "é",
          "😀",
          "nam:",
          "str:",
          ":blobId:",
          "[0]:",
          "Long",
          " ",
          "1");

  private Samples() {}

  static LongStream seeds() {
    return LongStream.range(0, 10);
  }

  static String text(Random random) {
    StringBuilder text = new StringBuilder();
    for (int pieces = random.nextInt(6); pieces > 0; pieces--) {
      text.append(PIECES.get(random.nextInt(PIECES.size())));
    }
    return text.toString();
  }

  static Revision revision(Random random) {
    return new Revision(1 + random.nextInt(40), random.nextInt(20), 1 + random.nextInt(3) * 9);
  }
}
