package org.bundlor.pipeline.flatfile;

import java.util.HexFormat;
import org.bundlor.api.flatfile.Frame;

/**
 * One line of a frame list.
 *
 * @param anchored whether the frame's first line starts a frame in any file that holds it
 * @param lastPath the path of the frame's last node
 */
public record FrameEntry(Frame frame, boolean anchored, String lastPath) {

  static FrameEntry parse(String line, Section section) {
    String[] fields = line.split("\\|", -1);
    return new FrameEntry(
        new Frame(
            section.unspell(fields[6]),
            Long.parseLong(fields[0]),
            Integer.parseInt(fields[1]),
            Integer.parseInt(fields[2]),
            Integer.parseInt(fields[3]),
            HexFormat.fromHexDigits(fields[4])),
        fields[5].equals("a"),
        section.unspell(fields[7]));
  }

  /** The line for this frame when it is written at {@code offset}. */
  public String format(long offset, Section section) {
    return String.join(
        "|",
        Long.toString(offset),
        Integer.toString(frame.length()),
        Integer.toString(frame.textLength()),
        Integer.toString(frame.nodes()),
        HexFormat.of().toHexDigits(frame.checksum()),
        anchored ? "a" : "-",
        section.spell(frame.firstPath()),
        section.spell(lastPath));
  }
}
