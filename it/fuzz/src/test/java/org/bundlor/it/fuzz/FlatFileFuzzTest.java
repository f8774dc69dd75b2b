package org.bundlor.it.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.flatfile.Compression;
import org.bundlor.api.flatfile.FlatFileCursor;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.pipeline.flatfile.Contents;
import org.bundlor.pipeline.flatfile.ExportVerifier;
import org.bundlor.pipeline.flatfile.FrameWriter;
import org.bundlor.pipeline.flatfile.FramedFile;
import org.bundlor.pipeline.flatfile.Line;
import org.bundlor.pipeline.flatfile.Manifest;
import org.bundlor.pipeline.flatfile.Publisher;
import org.bundlor.pipeline.flatfile.Section;
import org.bundlor.pipeline.flatfile.StoredFlatFile;
import org.bundlor.pipeline.flatfile.Tally;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An export with a side file, through all that {@code reindex} and {@code check} do with one. */
class FlatFileFuzzTest {
  private static final int INPUTS = 40;
  private static final List<String> PATHS =
      List.of("/", "/a", "/a/z", "/a/b\nc", "/a/\u00e9", "/a|b", "/a|b/c", "/b");

  @TempDir Path directory;
  @TempDir Path work;

  @ParameterizedTest
  @EnumSource(Compression.class)
  void noDamageToAnyFileChangesWhatIsRead(Compression compression) throws Exception {
    publish(compression);
    List<Object> expected = read();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        byte[] sound = Files.readAllBytes(file);
        new Fuzzer(
                this::isRefusal,
                damaged -> {
                  Files.write(file, damaged);
                  assertThat(read()).isEqualTo(expected);
                  ExportVerifier.verify(directory, Progress.NONE);
                })
            .mutate(INPUTS, List.of(sound));
        Files.write(file, sound);
      }
    }
  }

  /** As a faulty writer would leave it. */
  @ParameterizedTest
  @EnumSource(Compression.class)
  void aBadFrameWithAGoodChecksum(Compression compression) throws Exception {
    StoredFlatFile export = publish(compression);
    for (Section section : Section.values()) {
      FramedFile file = export.file(section);
      byte[] sound = Files.readAllBytes(file.data());
      String[] fields = soleEntry(file).split("\\|");
      Fuzzer fuzzer =
          new Fuzzer(
              this::isRefusal,
              frame -> {
                fields[1] = String.valueOf(frame.length);
                fields[2] = compression == Compression.NONE ? fields[1] : fields[2];
                fields[4] = checksum(frame);
                Files.write(file.data(), frame);
                list(export, section, String.join("|", fields));
              });
      fuzzer.mutate(3 * INPUTS, List.of(sound));
      publish(compression);
    }
  }

  @Test
  void aBadListOfFramesWithAGoodChecksum() throws Exception {
    StoredFlatFile export = publish(Compression.LZ4);
    for (Section section : Section.values()) {
      String sound = soleEntry(export.file(section));
      Fuzzer.ofText(this::isRefusal, entry -> list(export, section, entry))
          .mutate(4 * INPUTS, sound);
      list(export, section, sound);
    }
  }

  private boolean isRefusal(Throwable e) {
    return e instanceof BundlorException
        && e.getMessage().contains(directory.toString())
        && e.getMessage().endsWith("Export again.");
  }

  /** Makes this the section's only frame, with a manifest to match, and reads the export. */
  private void list(StoredFlatFile export, Section section, String entry) throws IOException {
    FramedFile file = export.file(section);
    Files.writeString(file.frameList(), entry + "|" + checksum(entry.getBytes(UTF_8)) + "\n");
    Manifest sound = export.manifest();
    Publisher.describe(
        new Manifest(
            sound.contents(),
            Tally.of(export.file(Section.MAIN), sound.mainNodes()),
            Tally.of(export.file(Section.SIDE), sound.sideNodes())),
        directory);
    read();
    ExportVerifier.verify(directory, Progress.NONE);
  }

  private List<Object> read() {
    StoredFlatFile export = StoredFlatFile.open(directory);
    List<Object> seen = new ArrayList<>(List.of(export.manifest()));
    try (FlatFileCursor cursor = export.cursor()) {
      while (cursor.next()) {
        seen.add(cursor.path() + cursor.json());
      }
      for (String path : PATHS) {
        cursor.seek(path);
        seen.add(cursor.next() ? cursor.path() : "");
        cursor.seekPast(path);
        seen.add(cursor.next() ? cursor.path() : "");
      }
    }
    return seen;
  }

  private StoredFlatFile publish(Compression compression) throws IOException {
    PathScope scope = PathScope.of(List.of(), List.of("/c"));
    Contents contents = new Contents("r1-0-1", "r3-0-1", "r2-0-1", scope, Set.of("z"), compression);
    Manifest manifest =
        new Manifest(contents, write(Section.MAIN, compression), write(Section.SIDE, compression));
    Publisher.publish(manifest, work, directory);
    return StoredFlatFile.open(directory);
  }

  private Tally write(Section section, Compression compression) throws IOException {
    FramedFile draft = Publisher.draft(work, section, compression);
    try (var out = new FrameWriter(draft, Runnable::run)) {
      for (String path : PATHS) {
        if (Section.of(path.getBytes(UTF_8)) == section) {
          String spelled = section.spell(path);
          byte[] line = (spelled + "|{\"p\":\"a|b\"}\n").getBytes(UTF_8);
          out.write(new Line(line, 0, spelled.getBytes(UTF_8).length, line.length));
        }
      }
      return Tally.of(draft, out.finish());
    }
  }

  /** Without its checksum. */
  private static String soleEntry(FramedFile file) throws IOException {
    List<String> lines = Files.readAllLines(file.frameList());
    assertThat(lines).hasSize(1);
    return String.join("|", List.of(lines.get(0).split("\\|")).subList(0, 8));
  }

  private static String checksum(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }
}
