package org.bundlor.it.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bundlor.it.export.Exports.request;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.bson.Document;
import org.bundlor.api.Progress;
import org.bundlor.api.export.ExportResult;
import org.bundlor.api.export.Plan;
import org.bundlor.api.flatfile.Compression;
import org.bundlor.api.flatfile.PathFilter;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.mongo.MongoDocumentStore;
import org.bundlor.pipeline.export.ExportSettings;
import org.bundlor.pipeline.export.PipelinedExporter;
import org.bundlor.pipeline.flatfile.ExportVerifier;
import org.bundlor.pipeline.source.StoreSource;
import org.bundlor.testing.Assets;
import org.bundlor.testing.FlatFiles;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An export holds what Oak reads at the checkpoint. */
@Tag("mongo")
class ContentTest {
  @AutoClose static WornRepository repository;
  static Expected everything;

  @AutoClose final Exports exports = new Exports(repository.mongo.uri());
  @TempDir Path out;

  @BeforeAll
  static void write() {
    repository = new WornRepository();
    everything = Expected.of(repository.root());
  }

  @ParameterizedTest
  @EnumSource(Plan.class)
  void hasEveryVisibleNodeAndChangesNothing(Plan plan) {
    String before = repository.mongo.fingerprint();
    exports.run(request(out, repository.checkpoint).withPlan(plan));
    everything.assertIn(out);
    assertThat(Exports.paths(out))
        .contains(Assets.path(1) + "/jcr:content/renditions/original/jcr:content")
        .containsSubsequence("/content/a", "/content/a/x", "/content/a-b", "/content/a.b")
        .noneMatch(path -> path.contains("/:"));
    assertThat(repository.mongo.fingerprint()).isEqualTo(before);
    ExportVerifier.verify(out, Progress.NONE);
  }

  @ParameterizedTest
  @EnumSource(Plan.class)
  void anIncludeTakesItsLongPathsAndNoLookAlike(Plan plan) {
    assertFiltered(plan, List.of("/content/a.b", "/content/\\E("), List.of());
    assertThat(Exports.paths(out))
        .contains("/content/a.b" + WornRepository.LONG + "/child")
        .noneMatch(path -> path.contains("aXb") || path.contains("a.b2") || path.contains("a.b0"));
  }

  @ParameterizedTest
  @EnumSource(Plan.class)
  void filtersReachIntoBundlesAndLongPaths(Plan plan) {
    String content = Assets.path(7) + "/jcr:content";
    assertFiltered(plan, List.of(content + "/metadata"), List.of());
    assertFiltered(plan, List.of("/"), List.of(content + "/metadata", "/content/a.b"));
    assertFiltered(plan, List.of("/content/aXb" + WornRepository.LONG), List.of());
    assertFiltered(plan, List.of("/nothing/here"), List.of());
  }

  @ParameterizedTest
  @EnumSource(Plan.class)
  void hundredsOfIncludesWork(Plan plan) {
    assertFiltered(plan, IntStream.range(50, 350).mapToObj(Assets::path).toList(), List.of());
  }

  @ParameterizedTest
  @EnumSource(Plan.class)
  void whatOneIndexExcludesAnotherMayInclude(Plan plan) {
    var scope =
        new PathScope(
            List.of(
                new PathFilter(List.of("/content"), List.of(Assets.ROOT)),
                new PathFilter(List.of(Assets.path(8)), List.of())));
    exports.run(request(out, repository.checkpoint).withPlan(plan).withScope(scope));
    Expected.of(repository.root(), scope::keeps).assertIn(out);
    assertThat(Exports.paths(out)).contains(Assets.path(8)).doesNotContain(Assets.path(9));
  }

  @Test
  void theBytesDependOnNeitherThreadsNorMemoryNorPlan(@TempDir Path other) throws IOException {
    exports.settings = ExportSettings.withThreads(1);
    exports.run(request(out, repository.checkpoint));
    for (Plan plan : Plan.values()) {
      exports.settings =
          new ExportSettings(5, plan == Plan.ID ? 60_000 : 300, 0, Duration.ofDays(1));
      exports.run(request(other, repository.checkpoint).withPlan(plan));
      assertThat(Files.mismatch(Exports.file(out), Exports.file(other))).isEqualTo(-1);
    }
    assertThat(summary(other).getInteger("runs")).isGreaterThan(2000);
  }

  @ParameterizedTest
  @EnumSource(names = {"GZIP", "NONE"})
  void otherCompressionsReadAsOneFile(Compression compression) {
    exports.run(request(out, repository.checkpoint).withCompression(compression));
    FlatFiles.assertSame(
        everything.lines().iterator(),
        FlatFiles.lines(out.resolve("store-sorted.json" + compression.suffix())).iterator());
  }

  @Test
  void commitRootsAndSplitDocumentsComeInBatches() throws IOException {
    exports.settings = ExportSettings.withThreads(1);
    exports.run(request(out, repository.checkpoint));
    assertThat(summary(out).getInteger("lookedUpDocuments"))
        .isGreaterThan(WornRepository.HOT_NODES);
    assertThat(summary(out).getInteger("lookups")).isBetween(1, 8);
  }

  @Test
  void anyDocumentStoreIsASource() {
    try (var store = MongoDocumentStore.open(repository.mongo.uri())) {
      new PipelinedExporter(new StoreSource(store), exports.checkpoints, exports.settings)
          .export(request(out, repository.checkpoint), Progress.NONE);
    }
    everything.assertIn(out);
  }

  @Test
  void itsOwnCheckpointIsReleasedUnlessKept() {
    ExportResult released = exports.run(request(out, null));
    assertThat(exports.checkpoints.find(released.file().checkpoint())).isEmpty();
    assertThat(Exports.paths(out)).contains("/content/later").doesNotContain(Assets.path(6));

    ExportResult kept = exports.run(request(out, null).withKeepCheckpoint(true));
    assertThat(exports.checkpoints.release(kept.file().checkpoint())).isTrue();
  }

  private void assertFiltered(Plan plan, List<String> includes, List<String> excludes) {
    exports.run(
        request(out, repository.checkpoint)
            .withPlan(plan)
            .withScope(PathScope.of(includes, excludes)));
    Expected.of(repository.root(), includes, excludes).assertIn(out);
  }

  private static Document summary(Path directory) throws IOException {
    return Document.parse(Files.readString(directory.resolve("summary.json")));
  }
}
