package org.bundlor.it.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bundlor.it.export.Exports.request;

import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.bundlor.api.BundlorException;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.export.ExportResult;
import org.bundlor.api.export.Plan;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.testing.Assets;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an unfinished job leaves, and who may use it. {@link CommandIT} kills a real process. */
@Tag("mongo")
class ResumeTest {
  @AutoClose static OakWrittenStore repository;

  @AutoClose final Exports exports = new Exports(repository.mongo().uri());
  @TempDir Path out;
  @TempDir Path fresh;

  @BeforeAll
  static void write() {
    repository = OakWrittenStore.in(TestMongo.fresh());
    // As if written over time, so that the plan by _modified has positions to save.
    for (int folder = 0; folder < OakWrittenStore.ASSETS / Assets.PER_FOLDER; folder++) {
      repository
          .mongo()
          .collection("nodes")
          .updateMany(
              Filters.regex("_id", "/f000" + folder), Updates.inc("_modified", 5L * folder));
    }
  }

  @ParameterizedTest
  @EnumSource(Plan.class)
  void theSameRequestGoesOnAndGivesTheSameBytes(Plan plan) throws IOException {
    ExportRequest request = request(out, repository.checkpoint()).withPlan(plan);
    stopHalfway(request);
    ExportResult resumed = exports.run(request);
    ExportResult whole = exports.run(request(fresh, repository.checkpoint()).withPlan(plan));
    assertThat(resumed.resumedPartitions()).isPositive();
    assertThat(resumed.documents()).isLessThan(whole.documents() * 9 / 10);
    assertThat(Files.mismatch(Exports.file(out), Exports.file(fresh))).isEqualTo(-1);
    assertThat(out.resolve(".unfinished-export")).doesNotExist();
  }

  @Test
  void workForOtherArgumentsOrAnotherCheckpointIsNotUsed() {
    ExportRequest first = request(out, repository.checkpoint());
    String another = exports.checkpoints.create(Duration.ofHours(1), Map.of()).name();
    for (ExportRequest second :
        List.of(
            first.withCheckpoint(another),
            first.withCheckpoint(null),
            first.withPreferredNames(Set.of("comments")),
            first.withScope(PathScope.of(List.of(Assets.path(1)), List.of())))) {
      stopHalfway(first);
      assertThat(exports.run(second).resumedPartitions()).isZero();
      assertThat(exports.checkpoints.find(repository.checkpoint())).isPresent();
    }
    assertThat(Exports.paths(out)).hasSize(4 + Assets.NODES);
  }

  @ParameterizedTest
  @CsvSource({".lz4, 10", ".frames, 0"})
  void aDamagedRunIsReportedOnceAndThenMadeAgain(String suffix, int bytesLeft) throws IOException {
    ExportRequest request = request(out, repository.checkpoint());
    stopHalfway(request);
    try (Stream<Path> files = Files.list(out.resolve(".unfinished-export"))) {
      for (Path run : files.filter(file -> file.toString().endsWith(suffix)).toList()) {
        Files.write(run, new byte[bytesLeft]);
      }
    }
    assertThatThrownBy(() -> exports.run(request)).hasMessageContaining("is damaged");
    exports.run(request);
    repository.expected().assertIn(out);
  }

  @ParameterizedTest
  @ValueSource(strings = {"export.json", "summary.json", "store-sorted.json.gz"})
  void aFileOfTheUsersIsNeverReplaced(String name) throws IOException {
    Path own = Files.writeString(out.resolve(name), "{\"mine\": 1}");

    assertThatThrownBy(() -> exports.run(request(out, null))).hasMessageContaining(name);
    assertThat(own).hasContent("{\"mine\": 1}");
    assertThat(out.toFile().list()).containsExactly(name);
  }

  @Test
  void aFullExportNeverContinuesAnIncrementalOne() throws IOException {
    ExportRequest request = request(out, repository.checkpoint());
    stopHalfway(request);
    Path work = out.resolve(".unfinished-export");
    Files.move(work.resolve("plan.json"), work.resolve("incremental-plan.json"));

    assertThat(exports.run(request).resumedPartitions()).isZero();
    repository.expected().assertIn(out);
  }

  @Test
  void aSecondJobCannotUseTheFolder() {
    ExportRequest request = request(out, repository.checkpoint());
    exports.run(
        request,
        Watcher.afterBatch(
            3,
            () -> assertThatThrownBy(() -> exports.run(request)).hasMessageContaining("Another")));
    repository.expected().assertIn(out);
  }

  @Test
  void aFailedJobLeavesAnOlderExportWhole() {
    exports.run(request(out, repository.checkpoint()));
    stopHalfway(request(out, repository.checkpoint()).withPreferredNames(Set.of()));
    repository.expected().assertIn(out);
  }

  private void stopHalfway(ExportRequest request) {
    Watcher stopper =
        Watcher.afterBatch(
            request.plan() == Plan.ID ? 20 : 4,
            () -> {
              throw new BundlorException("Stopped");
            });
    assertThatThrownBy(() -> exports.run(request, stopper)).hasMessage("Stopped");
  }
}
