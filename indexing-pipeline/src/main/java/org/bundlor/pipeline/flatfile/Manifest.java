package org.bundlor.pipeline.flatfile;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** What a finished export holds, and how many nodes are in each section. */
public record Manifest(Contents contents, long mainNodes, long sideNodes) {
  static final String FILE_NAME = "export.json";
  private static final String CHECKSUM = "checksum";

  private record Stored(Manifest manifest, String checksum) {}

  static Manifest read(Path directory) throws IOException {
    Path file = directory.resolve(FILE_NAME);
    Stored stored =
        Json.read(
            file,
            json ->
                new Stored(
                    new Manifest(
                        Contents.from(json), json.number("nodes"), json.number("sideNodes")),
                    json.string(CHECKSUM)));
    if (!stored.checksum.equals(stored.manifest.toJson().get(CHECKSUM))) {
      throw new DamagedFileException(file, "it does not match its checksum");
    }
    return stored.manifest;
  }

  void write(Path directory) throws IOException {
    Json.write(directory.resolve(FILE_NAME), toJson());
  }

  /** The checksum is of the content, so other line ends or indentation do no harm. */
  private Map<String, Object> toJson() throws IOException {
    Map<String, Object> json = contents.toJson();
    json.put("nodes", mainNodes);
    json.put("sideNodes", sideNodes);
    json.put(CHECKSUM, Codec.checksum(Json.toText(json)));
    return json;
  }

  public long nodes(Section section) {
    return section == Section.MAIN ? mainNodes : sideNodes;
  }
}
