package org.bundlor.it.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.bundlor.it.export.Exports.request;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.bson.Document;
import org.bundlor.api.BundlorException;
import org.bundlor.api.export.Plan;
import org.bundlor.api.mongo.MongoUri;
import org.bundlor.download.MongoDownloader;
import org.bundlor.download.MongoDownloader.Patience;
import org.bundlor.testing.FaultProxy;
import org.bundlor.testing.FaultProxy.Fault;
import org.bundlor.testing.MongodProcess;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A passing fault costs a retry and no node; a lasting one ends the job cleanly. */
@Tag("mongo")
class FaultTest {
  static MongodProcess server;
  static OakWrittenStore repository;

  @AutoClose final Exports exports = new Exports(repository.mongo().uri());
  @TempDir Path out;

  @BeforeAll
  static void start() {
    server = MongodProcess.standalone();
    repository = OakWrittenStore.in(TestMongo.on(server.uri()));
    server.admin("{fsync: 1}");
  }

  @AfterAll
  static void stop() {
    repository.close();
    server.close();
  }

  @ParameterizedTest
  @EnumSource(Plan.class)
  void connectionsBreakInTheMiddleOfBatches(Plan plan) {
    try (FaultProxy proxy = FaultProxy.to(server.uri())) {
      exports.downloader = through(proxy, Patience.DEFAULT);
      List<CompletableFuture<Void>> faults =
          IntStream.range(0, 3)
              .mapToObj(i -> proxy.once(c -> c.name().equals("getMore"), Fault.TRUNCATE_REPLY))
              .toList();
      assertSurvives(plan, Watcher.passive());
      assertThat(faults).allMatch(CompletableFuture::isDone);
    }
  }

  @ParameterizedTest
  @EnumSource(Plan.class)
  void theServerKillsCursors(Plan plan) {
    try (FaultProxy proxy = FaultProxy.to(server.uri())) {
      exports.downloader = through(proxy, Patience.DEFAULT);
      // The proxy asks before it passes a command on, which is the moment to kill its cursor.
      var unused =
          proxy.once(
              command -> {
                if (command.name().equals("getMore")) {
                  var kill = new Document("killCursors", "nodes");
                  kill.append("cursors", List.of(command.body().get("getMore")));
                  repository.mongo().database().runCommand(kill);
                }
                return command.name().equals("getMore");
              },
              Fault.DELAY_REPLY);
      assertThat(assertSurvives(plan, Watcher.passive())).anyMatch(n -> n.contains("error 43"));
    }
  }

  @ParameterizedTest
  @EnumSource(Plan.class)
  void theServerIsKilledAndRestarted(Plan plan) {
    assertSurvives(plan, Watcher.afterBatch(2, server::restart));
  }

  @Test
  void aConnectionStaysSilentForLongerThanThePatience() {
    try (FaultProxy proxy = FaultProxy.to(server.uri())) {
      String uri = proxy.uri(repository.mongo().name());
      exports.downloader =
          new MongoDownloader(
              MongoUri.parse(uri + "&socketTimeoutMS=2000"),
              new Patience(Duration.ofSeconds(1), Duration.ofSeconds(1)));
      var silence =
          proxy.once(c -> c.name().equals("getMore"), Fault.DELAY_REPLY, Duration.ofSeconds(3));

      exports.run(request(out, repository.checkpoint()));
      repository.expected().assertIn(out);
      assertThat(silence).succeedsWithin(Duration.ofMinutes(1));
    }
  }

  @Test
  void oneWorkerFailsForGood() {
    String before = repository.mongo().fingerprint();
    server.admin(
        "{configureFailPoint: 'failCommand', mode: {times: 1},"
            + " data: {failCommands: ['getMore'], errorCode: 2, appName: 'Bundlor export'}}");
    assertFailsCleanly(Watcher.passive(), "Cannot download from");
    assertThat(exports.checkpoints.list()).hasSize(1);
    assertThat(nodesOf(repository.mongo().fingerprint())).isEqualTo(nodesOf(before));
  }

  @Test
  void anOutageOutlastsThePatience() {
    try (FaultProxy proxy = FaultProxy.to(server.uri())) {
      exports.downloader =
          through(proxy, new Patience(Duration.ofSeconds(1), Duration.ofSeconds(1)));
      assertFailsCleanly(Watcher.afterBatch(2, proxy::block), "Cannot reach MongoDB");
    }
  }

  @Test
  void anInterruptStopsTheJob() {
    Thread job = Thread.currentThread();
    exports.settings = exports.settings.withBytesPerSecond(1 << 20);
    assertThatThrownBy(() -> exports.run(request(out, null), Watcher.afterBatch(1, job::interrupt)))
        .hasMessageContaining("interrupted");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(out).isEmptyDirectory();
    assertThat(exports.checkpoints.list()).hasSize(1);
  }

  private List<String> assertSurvives(Plan plan, Watcher watcher) {
    exports.run(request(out, repository.checkpoint()).withPlan(plan), watcher);
    repository.expected().assertIn(out);
    assertThat(watcher.notes).anyMatch(note -> note.contains("trying again"));
    return watcher.notes;
  }

  private void assertFailsCleanly(Watcher watcher, String message) {
    assertThatThrownBy(() -> exports.run(request(out, null), watcher))
        .isInstanceOf(BundlorException.class)
        .hasMessageContaining(message);
    assertThat(out).isEmptyDirectory();
    await()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().endsWith("bundlor-export")));
  }

  private static List<String> nodesOf(String fingerprint) {
    return fingerprint.lines().filter(line -> !line.startsWith("settings")).toList();
  }

  /** The driver gives up on a server soon, and so leaves the waiting to the downloader. */
  private static MongoDownloader through(FaultProxy proxy, Patience patience) {
    String uri = proxy.uri(repository.mongo().name()) + "&serverSelectionTimeoutMS=3000";
    return new MongoDownloader(MongoUri.parse(uri), patience);
  }
}
