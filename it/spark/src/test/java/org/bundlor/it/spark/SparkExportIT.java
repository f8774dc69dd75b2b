package org.bundlor.it.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.spi.lifecycle.RepositoryInitializer;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bundlor.testing.AssetRepository;
import org.bundlor.testing.Assets;
import org.bundlor.testing.FaultProxy;
import org.bundlor.testing.FlatFiles;
import org.bundlor.testing.MongodProcess;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Program;
import org.bundlor.testing.Program.Outcome;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;
import org.bundlor.testing.WireCommand;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

@Tag("mongo")
class SparkExportIT {
  private static final String PASSWORD = "quince-7-marmalade";
  private static final Duration PATIENCE = Duration.ofMinutes(4);
  private static final int ASSETS = 2000;

  /** By this one, one of two executors must have finished a partition. */
  private static final int HELD_SCAN = 3;

  @AutoClose static MongodProcess server;
  static String uri;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @AutoClose Spark spark;
  Path out;

  @BeforeAll
  static void fillARepositoryThatNeedsAPassword() {
    server = MongodProcess.withAuth();
    server.createUser("oak", "exporter", PASSWORD, "readWrite");
    uri = "mongodb://exporter:%s@%s/oak".formatted(PASSWORD, server.address());
    DocumentNodeStore oak =
        OakStores.openWithRules(TestMongo.withDatabase(server.uri(), "oak"), Assets.RULES);
    new AssetRepository(RepositoryInitializer.DEFAULT).createIn(oak);
    new Assets(1).populate(oak, ASSETS);
    OakStores.commit(
        oak,
        root -> {
          for (int number : List.of(3, 1200, ASSETS - 1)) {
            Trees.create(root, Assets.path(number) + "/a|b/c");
            Trees.create(root, Assets.path(number) + "/hashed-ü".repeat(30) + "/leaf");
          }
        });
    oak.dispose();
  }

  @BeforeEach
  void placeSpark() {
    spark = new Spark(folder.resolve("spark"));
    out = folder.resolve("spark/export");
  }

  @Test
  void aClusterThatLosesAWorkerWritesWhatTheLocalExportDoesAndShowsNoPassword() throws Exception {
    String master = spark.startMaster();
    List<Process> workers =
        List.of(spark.startWorker("worker0", master), spark.startWorker("worker1", master));
    Path events = Files.createDirectories(folder.resolve("spark/events"));
    Object[] selection = {"--exclude", "/content/dam/f0001", "--prefer", "f0012"};
    CompletableFuture<Void> held = new CompletableFuture<>();
    CompletableFuture<Void> killed = new CompletableFuture<>();
    int uiPort = MongodProcess.freePort();

    try (FaultProxy proxy = FaultProxy.to(uri)) {
      AtomicInteger scans = new AtomicInteger();
      // While a listener waits, the proxy passes nothing, so no task can end.
      proxy.watch(
          command -> {
            if (isScan(command) && scans.incrementAndGet() == HELD_SCAN) {
              held.complete(null);
              killed.join();
            }
          });
      Program job =
          spark
              .submit(
                  master,
                  "spark.cores.max=2",
                  "spark.scheduler.minRegisteredResourcesRatio=1",
                  "spark.scheduler.maxRegisteredResourcesWaitingTime=4min",
                  "spark.ui.port=" + uiPort,
                  "spark.ui.liveUpdate.period=0",
                  "spark.eventLog.enabled=true",
                  "spark.eventLog.compress=false",
                  "spark.eventLog.rolling.enabled=false",
                  "spark.eventLog.dir=" + events.toUri())
              .with("--store-file", storeFile(proxy), "--out", out.toUri())
              .with("--partition-size", 1, "--keep-checkpoint")
              .with(selection);
      Process driver = spark.start(job);
      try {
        CompletableFuture.anyOf(held, driver.onExit()).get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(held).as(() -> "held, after " + read(job.folder().resolve("stderr"))).isDone();
        String api = "http://127.0.0.1:%d/api/v1/applications".formatted(uiPort);
        String id = objects(api).get(0).getString("id").getValue();
        assertThat(get(api + "/" + id + "/environment"))
            .contains("--store-file")
            .doesNotContain(PASSWORD);
        String executor = awaitBusyExecutorWithOutput(api + "/" + id + "/executors");
        boolean isFirst = Files.exists(folder.resolve("spark/worker0/" + id + "/" + executor));
        Spark.kill(workers.get(isFirst ? 0 : 1));
      } finally {
        killed.complete(null);
      }
      assertThat(driver.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
      assertThat(driver.exitValue()).as(() -> read(job.folder().resolve("stderr"))).isZero();
    }
    spark.close();

    assertThat(read(files(events).get(0)))
        .contains("\"Reason\":\"ExecutorLostFailure\"", "\"Reason\":\"Resubmitted\"")
        .contains("\"Attempt\":1");
    assertThat(files(folder.resolve("spark"))).noneMatch(file -> read(file).contains(PASSWORD));
    assertThat(json(out.resolve("summary.json")).getNumber("ranges").intValue()).isGreaterThan(3);

    Path local = folder.resolve("local");
    String checkpoint = json(out.resolve("export.json")).getString("checkpoint").getValue();
    bundlor("export", "--checkpoint", checkpoint, "--out", local).with(selection).run().succeeded();
    assertThat(out.toFile().list()).containsExactlyInAnyOrder(local.toFile().list());
    assertThat(manifestButForFrames(out)).isEqualTo(manifestButForFrames(local));
    for (String name : List.of(FlatFiles.NAME, "side-nodes.json.lz4")) {
      assertThat(FlatFiles.lines(out.resolve(name)))
          .isNotEmpty()
          .isEqualTo(FlatFiles.lines(local.resolve(name)));
    }
    assertAReindexTakesTheExport();
  }

  private void assertAReindexTakesTheExport() throws Exception {
    String definition =
        """
        {"/oak:index/assets": {"jcr:primaryType": "oak:QueryIndexDefinition",
          "type": "lucene", "async": "async", "compatVersion": 2,
          "evaluatePathRestrictions": true, "includedPaths": ["/content/dam/f0012"],
          "indexRules": {"app:Asset": {"properties": {
            "by": {"name": "str:jcr:createdBy", "propertyIndex": true}}}}}}
        """;
    Path file = Files.writeString(folder.resolve("assets.json"), definition);
    bundlor("reindex", "--definitions", file, "--from", out).run().succeeded();

    String query =
        "SELECT * FROM [app:Asset] WHERE [jcr:createdBy] = 'admin' OPTION(INDEX NAME assets)";
    assertThat(bundlor("query", query).run().succeeded().lines())
        .hasSize(Assets.PER_FOLDER)
        .contains(Assets.path(1200));
  }

  @Test
  void aJobReleasesItsOwnCheckpointAndReplacesNothing() throws Exception {
    Path store = Files.writeString(folder.resolve("store"), uri);
    Program job =
        spark
            .submit("local[1]", "spark.ui.enabled=false")
            .with("--store-file", store, "--out", out, "--compression", "gzip")
            .with("--include", Assets.path(7));
    Path file = out.resolve("store-sorted.json.gz");

    assertThat(job.run().succeeded()).contains(file.toString(), "(released)");
    assertThat(FlatFiles.lines(file)).hasSize(4 + Assets.NODES);
    assertThat(bundlor("checkpoint", "list").run().succeeded())
        .doesNotContain(json(out.resolve("export.json")).getString("checkpoint").getValue());

    List<Path> before = files(out);
    Outcome again = job.run();
    assertThat(again.status()).isEqualTo(1);
    assertThat(again.err()).contains("is not an empty folder");
    assertThat(files(out)).isEqualTo(before);
  }

  @Test
  void aPasswordAmongTheArgumentsIsRefusedBeforeSparkCanRecordIt() throws Exception {
    Outcome outcome = spark.submit("local[1]").with("--store", uri, "--out", out).run();

    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.out() + outcome.err())
        .contains("--store-file")
        .doesNotContain(PASSWORD, "SparkContext");
  }

  /** As an editor on Windows saves it. */
  private Path storeFile(FaultProxy proxy) throws IOException {
    String text = proxy.uri("oak").replace("://", "://exporter:" + PASSWORD + "@");
    return Files.writeString(folder.resolve("store"), "\uFEFF" + text + "\r\n");
  }

  /** The driver's own reads have a limit. */
  private static boolean isScan(WireCommand command) {
    return command.body().containsKey("hint") && !command.body().containsKey("limit");
  }

  private static String awaitBusyExecutorWithOutput(String executors) {
    return await()
        .atMost(PATIENCE)
        .until(
            () ->
                objects(executors).stream()
                    .filter(executor -> executor.getNumber("activeTasks").intValue() > 0)
                    .filter(executor -> executor.getNumber("completedTasks").intValue() > 0)
                    .map(executor -> executor.getString("id").getValue())
                    .toList(),
            ids -> !ids.isEmpty())
        .get(0);
  }

  private Program bundlor(Object... arguments) {
    return Program.bundlor(folder).with(arguments).with("--store", uri);
  }

  private static List<BsonDocument> objects(String url) throws IOException {
    return BsonArray.parse(get(url)).stream().map(BsonValue::asDocument).toList();
  }

  private static String get(String url) throws IOException {
    try (InputStream in = URI.create(url).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Each of Spark's ranges starts a frame, so the lists of frames differ. */
  private static BsonDocument manifestButForFrames(Path export) {
    BsonDocument manifest = json(export.resolve("export.json"));
    manifest.keySet().removeAll(List.of("framesChecksum", "sideFramesChecksum", "checksum"));
    return manifest;
  }

  private static BsonDocument json(Path file) {
    return BsonDocument.parse(read(file));
  }

  private static String read(Path file) {
    return contentOf(file.toFile(), ISO_8859_1);
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
