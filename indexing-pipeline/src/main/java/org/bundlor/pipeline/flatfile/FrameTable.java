package org.bundlor.pipeline.flatfile;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** The frame list of one section, in memory and checked against the manifest and the file. */
final class FrameTable {
  private final FramedFile file;
  private final List<FrameEntry> entries;
  private final long[] nodesBefore;

  private FrameTable(FramedFile file, List<FrameEntry> entries, long[] nodesBefore) {
    this.file = file;
    this.entries = entries;
    this.nodesBefore = nodesBefore;
  }

  static FrameTable load(FramedFile file, Tally tally) throws IOException {
    long nodes = tally.nodes();
    if (nodes == 0) {
      return new FrameTable(file, List.of(), new long[1]);
    }
    List<FrameEntry> entries = file.entries();
    long[] nodesBefore = new long[entries.size() + 1];
    long offset = 0;
    for (int i = 0; i < entries.size(); i++) {
      Frame frame = entries.get(i).frame();
      if (frame.offset() != offset) {
        throw new DamagedFileException(file.frameList(), "line " + (i + 1) + " is out of place");
      }
      offset += frame.length();
      nodesBefore[i + 1] = nodesBefore[i] + frame.nodes();
    }
    if (nodesBefore[entries.size()] != nodes) {
      throw new DamagedFileException(
          file.frameList(), "it lists " + nodesBefore[entries.size()] + " nodes of " + nodes);
    }
    if (!Tally.of(file, nodes).equals(tally)) {
      throw new DamagedFileException(
          file.frameList(), "it is of another export than " + Manifest.FILE_NAME);
    }
    long size = Files.size(file.data());
    if (size != offset) {
      throw new DamagedFileException(file.data(), "it has " + size + " bytes, not " + offset);
    }
    return new FrameTable(file, entries, nodesBefore);
  }

  FramedFile file() {
    return file;
  }

  int size() {
    return entries.size();
  }

  FrameEntry entry(int frame) {
    return entries.get(frame);
  }

  /** The lines of a frame, which begin and end with the listed paths. */
  List<Line> readLines(int frame) throws IOException {
    FrameEntry entry = entries.get(frame);
    List<Line> lines = file.readLines(entry.frame());
    if (!file.section().path(lines.get(0)).equals(entry.frame().firstPath())
        || !file.section().path(lines.get(lines.size() - 1)).equals(entry.lastPath())) {
      throw file.damaged(entry.frame(), "does not hold the paths that are listed for it");
    }
    return lines;
  }

  long nodesBefore(int frame) {
    return nodesBefore[frame];
  }
}
