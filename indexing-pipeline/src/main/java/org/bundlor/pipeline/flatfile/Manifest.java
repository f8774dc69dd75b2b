package org.bundlor.pipeline.flatfile;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** What a finished export holds, and which files are its sections. */
public record Manifest(Contents contents, Tally main, Tally side) {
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
                        Contents.from(json),
                        new Tally(json.number("nodes"), json.string("framesChecksum")),
                        new Tally(json.number("sideNodes"), json.string("sideFramesChecksum"))),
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
    json.put("nodes", main.nodes());
    json.put("sideNodes", side.nodes());
    json.put("framesChecksum", main.checksum());
    json.put("sideFramesChecksum", side.checksum());
    json.put(CHECKSUM, Codec.checksum(Json.toText(json)));
    return json;
  }

  public long mainNodes() {
    return main.nodes();
  }

  public long sideNodes() {
    return side.nodes();
  }

  public Tally tally(Section section) {
    return section == Section.MAIN ? main : side;
  }
}
