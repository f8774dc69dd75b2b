package org.bundlor.pipeline.sort;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.bundlor.api.flatfile.Compression;
import org.bundlor.api.flatfile.PathOrder;
import org.bundlor.pipeline.flatfile.DamagedFileException;
import org.bundlor.pipeline.flatfile.FramedFile;
import org.bundlor.pipeline.flatfile.Line;
import org.bundlor.pipeline.flatfile.Section;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergerTest {
  private static final PathOrder PATHS = new PathOrder(Set.of("n7"));
  private static final Comparator<Line> ORDER = Section.MAIN.comparator(PATHS);

  @TempDir Path directory;
  private final SortBuffer buffer = new SortBuffer(ORDER);
  private Compression compression = Compression.LZ4;
  private int files;

  @Test
  void givesTheSameBytesHoweverTheLinesAreDivided() throws IOException {
    for (int seed = 0; seed < 25; seed++) {
      var random = new Random(seed);
      List<String> paths = paths(1500);
      List<Run> runs = new ArrayList<>();
      for (int from = 0, to; from < paths.size(); from = to) {
        to = Math.min(paths.size(), from + 1 + random.nextInt(600));
        // Neighbours overlap a little or not at all, and a few strays repeat lines from anywhere.
        runs.add(run(paths.subList(Math.max(0, from - random.nextInt(3)), to), 30_000));
        runs.add(run(random.ints(2, 0, paths.size()).mapToObj(paths::get).toList(), 30_000));
      }
      FramedFile merged = merge(runs, seed % 2 == 0 ? 1 << 30 : 1 << 20, ForkJoinPool.commonPool());
      assertSameFiles(merged, run(paths, 30_000).file());
      for (Run run : runs) {
        run.file().delete();
      }
    }
  }

  @Test
  void copiesTheFramesOfRunsThatDoNotOverlap() throws IOException {
    List<String> paths = paths(3000);
    List<Run> runs =
        List.of(run(paths.subList(0, 1500), 9000), run(paths.subList(1500, 3000), 9000));
    var compressed = new AtomicInteger();
    FramedFile merged =
        merge(
            runs,
            1 << 30,
            task -> {
              compressed.incrementAndGet();
              task.run();
            });
    assertThat(merged.entries()).hasSizeGreaterThan(30);
    assertThat(compressed.get()).isLessThanOrEqualTo(4);
  }

  @Test
  void mergesTwoThousandOverlappingRunsInLittleMemoryAndDropsDuplicates() throws IOException {
    compression = Compression.NONE;
    List<String> paths = paths(5000);
    List<String> twice = new ArrayList<>(paths);
    twice.addAll(paths);
    Collections.shuffle(twice, new Random(1));
    List<Run> runs = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      runs.add(run(twice.subList(5 * i, 5 * i + 5), 20));
    }
    FramedFile merged = merge(runs, 2000, Runnable::run);
    assertThat(directory.toFile().list()).as("no temporary runs").hasSize(2 * 2001);
    assertThat(Files.readAllLines(merged.data()))
        .isEqualTo(paths.stream().map(path -> text(path, 20).strip()).toList());
  }

  @Test
  void leavesOutOmittedLinesUnlessAnotherRunHasThem() throws IOException {
    for (int seed = 0; seed < 10; seed++) {
      var random = new Random(seed);
      List<String> paths = paths(1000);
      List<String> omitted =
          paths.stream().filter(path -> path.equals("/n7/n7") || random.nextInt(60) == 0).toList();
      List<String> replaced = omitted.stream().filter(path -> random.nextBoolean()).toList();
      Run old = run(paths, 50_000).without(omitted.stream().map(Section.MAIN::key).toList());
      List<String> left =
          paths.stream()
              .filter(path -> !omitted.contains(path) || replaced.contains(path))
              .toList();
      assertSameFiles(
          merge(List.of(old, run(replaced, 50_000)), 1 << 30, Runnable::run),
          run(left, 50_000).file());
    }
  }

  @Test
  void writesLinesLargerThanAnyBufferWhole() throws IOException {
    List<String> paths = paths(4);
    Run odd = run(List.of(paths.get(1), paths.get(3)), 20 << 20);
    Run even = run(List.of(paths.get(0), paths.get(2)), 20 << 20);
    FramedFile merged = merge(List.of(odd, even), 1000, Runnable::run);
    assertThat(merged.entries().stream().mapToLong(entry -> entry.frame().textLength()).sum())
        .isEqualTo(paths.stream().mapToLong(path -> text(path, 20 << 20).length()).sum());
    assertSameFiles(merged, run(paths, 20 << 20).file());
  }

  @Test
  void refusesADamagedRun() throws IOException {
    Run run = run(paths(500), 9000);
    byte[] bytes = Files.readAllBytes(run.file().data());
    bytes[bytes.length / 2] ^= 1;
    Files.write(run.file().data(), bytes);
    assertThatThrownBy(() -> merge(List.of(run), 1 << 30, Runnable::run))
        .isInstanceOf(DamagedFileException.class)
        .hasMessageContaining("checksum");
  }

  private static void assertSameFiles(FramedFile actual, FramedFile expected) throws IOException {
    assertThat(actual.entries()).isEqualTo(expected.entries());
    assertThat(Files.mismatch(actual.data(), expected.data())).isEqualTo(-1);
  }

  private FramedFile merge(List<Run> runs, long memory, Executor compressors) throws IOException {
    FramedFile target = newFile();
    new Merger(ORDER, memory, compressors).merge(runs, target, lines -> {});
    return target;
  }

  private Run run(List<String> paths, int maxPadding) throws IOException {
    for (String path : paths) {
      byte[] line = text(path, maxPadding).getBytes(UTF_8);
      buffer.add(new Line(line, 0, path.length(), line.length));
    }
    FramedFile file = newFile();
    buffer.spill(file);
    return Run.of(file);
  }

  private FramedFile newFile() {
    return new FramedFile(directory, "f" + files++, Section.MAIN, compression);
  }

  /** A path always has the same line, as at one checkpoint. */
  private static String text(String path, int maxPadding) {
    int padding = Math.floorMod(path.hashCode() * 0x61c88647, maxPadding);
    return path + "|{\"p\":\"" + "x".repeat(padding) + "\"}\n";
  }

  private static List<String> paths(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> "/n" + i / 30 + "/n" + i % 30)
        .sorted(PATHS)
        .toList();
  }
}
