package org.bundlor.pipeline.flatfile;

import java.util.HexFormat;

/**
 * One line of a frame list.
 *
 * @param anchored whether the frame's first line starts a frame in any file that holds it
 * @param lastPath the path of the frame's last node
 */
public record FrameEntry(Frame frame, boolean anchored, String lastPath) {

  /** Neither LZ4 nor gzip can shrink a text more. */
  private static final long BEST_RATIO = 1040;

  /**
   * Reads a line of the list.
   *
   * @throws IllegalArgumentException unless it is as it was written
   */
  static FrameEntry parse(String line, Section section) {
    String[] fields = line.split("\\|", -1);
    if (fields.length != 9
        || !Codec.checksum(line.substring(0, line.lastIndexOf('|'))).equals(fields[8])) {
      throw new IllegalArgumentException("It does not match its checksum");
    }
    Frame frame =
        new Frame(
            section.unspell(fields[6]),
            Long.parseLong(fields[0]),
            Integer.parseInt(fields[1]),
            Integer.parseInt(fields[2]),
            Integer.parseInt(fields[3]),
            HexFormat.fromHexDigits(fields[4]));
    if (frame.textLength() <= 0 || frame.textLength() > BEST_RATIO * frame.length()) {
      throw new IllegalArgumentException("No frame has such lengths");
    }
    return new FrameEntry(frame, fields[5].equals("a"), section.unspell(fields[7]));
  }

  /** The line for this frame when it is written at {@code offset}. */
  public String format(long offset, Section section) {
    String fields =
        String.join(
            "|",
            Long.toString(offset),
            Integer.toString(frame.length()),
            Integer.toString(frame.textLength()),
            Integer.toString(frame.nodes()),
            HexFormat.of().toHexDigits(frame.checksum()),
            anchored ? "a" : "-",
            section.spell(frame.firstPath()),
            section.spell(lastPath));
    return fields + "|" + Codec.checksum(fields);
  }
}
