package org.bundlor.pipeline.flatfile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/**
 * What the manifest records of one section.
 *
 * @param checksum that of the frame list, which in turn has those of the frames
 */
public record Tally(long nodes, String checksum) {

  /** Reads the frame list. Its line ends do not count, since a copy may change them. */
  public static Tally of(FramedFile file, long nodes) throws IOException {
    CRC32C crc = new CRC32C();
    try (BufferedReader in = Files.newBufferedReader(file.frameList(), ISO_8859_1)) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        crc.update(line.getBytes(ISO_8859_1));
      }
    }
    return new Tally(nodes, HexFormat.of().toHexDigits((int) crc.getValue()));
  }
}
