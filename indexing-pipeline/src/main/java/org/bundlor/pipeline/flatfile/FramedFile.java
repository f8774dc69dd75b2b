package org.bundlor.pipeline.flatfile;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bundlor.api.flatfile.Compression;

/**
 * Sorted lines in independently compressed frames, with a list of those frames beside them. Both
 * sections of an export have this form, and so has every run of the sort.
 *
 * <p>Nothing stays open between calls, so any number of these can be read at once.
 */
public record FramedFile(Path directory, String name, Section section, Compression compression) {

  /** A section of the export in {@code directory}. */
  public static FramedFile of(Path directory, Section section, Compression compression) {
    return new FramedFile(directory, section.baseName(), section, compression);
  }

  public Path data() {
    return directory.resolve(name + ".json" + compression.suffix());
  }

  public Path frameList() {
    return directory.resolve(name + ".frames");
  }

  public List<FrameEntry> entries() throws IOException {
    List<FrameEntry> entries = new ArrayList<>();
    try (BufferedReader in = Files.newBufferedReader(frameList())) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        entries.add(FrameEntry.parse(line, section));
      }
    } catch (IllegalArgumentException | CharacterCodingException e) {
      throw new DamagedFileException(frameList(), "line " + (entries.size() + 1) + " is malformed");
    }
    return entries;
  }

  /** A frame as it is stored, checked against its checksum. */
  public byte[] readCompressed(Frame frame) throws IOException {
    byte[] bytes = new byte[frame.length()];
    try (RandomAccessFile in = new RandomAccessFile(data().toFile(), "r")) {
      in.seek(frame.offset());
      in.readFully(bytes);
    } catch (EOFException e) {
      throw damaged(frame, "is cut short");
    }
    if (Codec.checksum(bytes, 0, bytes.length) != frame.checksum()) {
      throw damaged(frame, "does not match its checksum");
    }
    return bytes;
  }

  public List<Line> readLines(Frame frame) throws IOException {
    byte[] text = Codec.decompress(compression, readCompressed(frame), frame.textLength());
    if (text == null) {
      throw damaged(frame, "does not decompress to its listed length");
    }
    List<Line> lines = new ArrayList<>();
    for (int at = 0; at < text.length; ) {
      Line line = Line.parse(text, at);
      if (line == null || !section.canRead(line)) {
        throw damaged(
            frame, "has something other than a path and its node in line " + (lines.size() + 1));
      }
      lines.add(line);
      at = line.end;
    }
    if (lines.size() != frame.nodes()) {
      throw damaged(frame, "does not have its listed number of nodes");
    }
    return lines;
  }

  public void delete() throws IOException {
    Files.deleteIfExists(data());
    Files.deleteIfExists(frameList());
  }

  DamagedFileException damaged(Frame frame, String problem) {
    return new DamagedFileException(data(), "the frame at byte " + frame.offset() + " " + problem);
  }
}
