package org.bundlor.pipeline.flatfile;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** What a finished export holds, and how many nodes are in each section. */
public record Manifest(Contents contents, long mainNodes, long sideNodes) {
  static final String FILE_NAME = "export.json";

  static Manifest read(Path directory) throws IOException {
    return Json.read(
        directory.resolve(FILE_NAME),
        json -> new Manifest(Contents.from(json), json.number("nodes"), json.number("sideNodes")));
  }

  void write(Path directory) throws IOException {
    Map<String, Object> json = contents.toJson();
    json.put("nodes", mainNodes);
    json.put("sideNodes", sideNodes);
    Json.write(directory.resolve(FILE_NAME), json);
  }

  public long nodes(Section section) {
    return section == Section.MAIN ? mainNodes : sideNodes;
  }
}
