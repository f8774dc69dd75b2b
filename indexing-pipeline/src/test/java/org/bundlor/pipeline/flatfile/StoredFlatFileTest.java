package org.bundlor.pipeline.flatfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.flatfile.Compression;
import org.bundlor.api.flatfile.FlatFileCursor;
import org.bundlor.api.flatfile.PathFilter;
import org.bundlor.api.flatfile.PathOrder;
import org.bundlor.api.flatfile.PathScope;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class StoredFlatFileTest {
  private static final PathOrder ORDER = new PathOrder(Set.of("z"));
  private static final List<String> NAMES = List.of("a", "a|b", "a\nb", "a%7C+ ", "é\r", "z", "a-");

  @TempDir Path directory;
  @TempDir Path work;
  private final List<String> paths = tree();

  @ParameterizedTest
  @EnumSource(Compression.class)
  void aCursorSeesBothSectionsInOrder(Compression compression) throws IOException {
    StoredFlatFile file = publish(paths, compression);
    assertThat(file.nodeCount()).isEqualTo(paths.size());
    assertThat(file.file(Section.MAIN).entries()).hasSizeGreaterThan(3);
    try (FlatFileCursor cursor = file.cursor()) {
      for (int i = 0; i < paths.size(); i++) {
        assertThat(cursor.next()).isTrue();
        assertThat(cursor.path()).isEqualTo(paths.get(i));
        assertThat(cursor.json()).isEqualTo(json(paths.get(i)));
        assertThat(cursor.position()).isEqualTo(i);
      }
      assertThat(cursor.next()).isFalse();
    }
    assertThat(ExportVerifier.verify(directory, Progress.NONE).nodeCount()).isEqualTo(paths.size());
  }

  @Test
  void seeksInBothDirections() throws IOException {
    var random = new Random(1);
    try (FlatFileCursor cursor = publish(paths, Compression.LZ4).cursor()) {
      for (int round = 0; round < 300; round++) {
        String path = paths.get(random.nextInt(paths.size()));
        String target = random.nextBoolean() ? path : path + "0";
        long before = paths.stream().filter(p -> ORDER.compare(p, target) < 0).count();
        long within = paths.stream().filter(p -> PathFilter.contains(target, p)).count();
        cursor.seek(target);
        assertNext(cursor, (int) before);
        cursor.seekPast(target);
        assertNext(cursor, (int) (before + within));
      }
    }
  }

  @Test
  void aNewExportLeavesNothingOfTheOld() throws IOException {
    publish(paths, Compression.GZIP);
    publish(List.of("/", "/a"), Compression.NONE);
    assertThat(directory.toFile().list())
        .containsExactlyInAnyOrder(
            "export.json",
            "store-sorted.frames",
            "store-sorted.json",
            "store-sorted.json.metadata");
    assertThat(directory.resolve("store-sorted.json.metadata"))
        .hasContent(
            "{\"checkpoint\":\"r2-0-1\",\"storeType\":\"FlatFileStore\","
                + "\"strategy\":\"PipelinedStrategy\",\"preferredPaths\":[\"z\"]}");
  }

  @Test
  void verificationFindsAChangedCutOrMissingFile() throws IOException {
    publish(paths, Compression.LZ4);
    for (String name : directory.toFile().list()) {
      assertDetected(name, bytes -> Arrays.copyOf(bytes, bytes.length / 2));
      assertDetected(name, bytes -> new byte[0]);
      assertDetected(name, bytes -> null);
      assertDetected(
          name,
          bytes -> {
            bytes[name.equals("export.json") ? 0 : bytes.length / 2] ^= 4;
            return bytes;
          });
    }
  }

  @ParameterizedTest
  @CsvSource({"/b, /a|b, store-sorted.frames", "/a, /c|d, side-nodes.frames"})
  void aManifestIsRefusedOverAnotherExportWithTheSameCounts(String main, String side, String list)
      throws IOException {
    publish(List.of("/", main, side), Compression.LZ4);
    byte[] newer = Files.readAllBytes(directory.resolve("export.json"));
    publish(List.of("/", "/a", "/a|b"), Compression.LZ4);
    Files.write(directory.resolve("export.json"), newer);

    assertThatThrownBy(() -> StoredFlatFile.open(directory))
        .isInstanceOf(BundlorException.class)
        .hasMessageContainingAll(list, "another export than export.json");
  }

  @Test
  void otherLineEndsInTheTextFilesDoNoHarm() throws IOException {
    Manifest sound = publish(paths, Compression.LZ4).manifest();
    for (String name : List.of("export.json", "store-sorted.frames", "side-nodes.frames")) {
      Path file = directory.resolve(name);
      Files.writeString(file, Files.readString(file).replace("\n", "\r\n"));
    }
    assertThat(ExportVerifier.verify(directory, Progress.NONE).manifest()).isEqualTo(sound);
  }

  @Test
  void verificationFindsLinesOutOfOrder() throws IOException {
    publish(List.of("/", "/a-", "/a/a"), Compression.LZ4);
    assertThatThrownBy(() -> ExportVerifier.verify(directory, Progress.NONE))
        .hasMessageContaining("/a/a out of order");
  }

  private void assertDetected(String name, UnaryOperator<byte[]> damage) throws IOException {
    Path file = directory.resolve(name);
    byte[] sound = Files.readAllBytes(file);
    byte[] damaged = damage.apply(sound.clone());
    Files.delete(file);
    if (damaged != null) {
      Files.write(file, damaged);
    }
    assertThatThrownBy(() -> ExportVerifier.verify(directory, Progress.NONE), name)
        .isInstanceOf(BundlorException.class);
    Files.write(file, sound);
  }

  private void assertNext(FlatFileCursor cursor, int index) {
    assertThat(cursor.next()).isEqualTo(index < paths.size());
    assertThat(cursor.position()).isEqualTo(index);
    if (index < paths.size()) {
      assertThat(cursor.path()).isEqualTo(paths.get(index));
    }
  }

  private StoredFlatFile publish(List<String> inOrder, Compression compression) throws IOException {
    var contents =
        new Contents("r1-0-1", "r2-0-1", "r1-0-1", PathScope.ALL, Set.of("z"), compression);
    Publisher.publish(
        new Manifest(
            contents,
            write(inOrder, Section.MAIN, compression),
            write(inOrder, Section.SIDE, compression)),
        work,
        directory);
    return StoredFlatFile.open(directory);
  }

  private Tally write(List<String> inOrder, Section section, Compression compression)
      throws IOException {
    FramedFile draft = Publisher.draft(work, section, compression);
    try (var out = new FrameWriter(draft, Runnable::run)) {
      for (String path : inOrder) {
        if (Section.of(path.getBytes(UTF_8)) == section) {
          out.write(Line.parse((section.spell(path) + "|" + json(path) + "\n").getBytes(UTF_8), 0));
        }
      }
      return Tally.of(draft, out.finish());
    }
  }

  private static String json(String path) {
    return "{\"é|\":\"" + String.valueOf(path.hashCode()).repeat(2000) + "\"}";
  }

  private static List<String> tree() {
    List<String> paths = new ArrayList<>(List.of(""));
    for (int i = 0; paths.size() < 400; i++) {
      for (String name : NAMES) {
        paths.add(paths.get(i) + "/" + name);
      }
    }
    paths.set(0, "/");
    Collections.sort(paths, ORDER);
    return paths;
  }
}
