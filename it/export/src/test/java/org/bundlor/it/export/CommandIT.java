package org.bundlor.it.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.bundlor.testing.OakStores.commit;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.bson.Document;
import org.bundlor.testing.Assets;
import org.bundlor.testing.FaultProxy;
import org.bundlor.testing.FaultProxy.Fault;
import org.bundlor.testing.MongodProcess;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Program;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command, as a process. */
@Tag("mongo")
class CommandIT {
  @AutoClose static OakWrittenStore repository;

  @AutoClose final Exports exports = new Exports(repository.mongo().uri());
  @AutoClose final FaultProxy proxy = FaultProxy.to(TestMongo.serverUri());
  @TempDir Path folder;
  Path out;

  @BeforeAll
  static void write() {
    repository = OakWrittenStore.in(TestMongo.fresh());
  }

  @BeforeEach
  void nameOutput() {
    out = folder.resolve("out");
  }

  @Test
  void afterAKillTheSameCommandGoesOnWithItsOwnCheckpoint() throws Exception {
    // Many threads in a small heap make many partitions. One hangs, and the others finish.
    Program command =
        export(Program.bundlor(folder, "-Xmx128m"), proxy.uri(repository.mongo().name()))
            .with("--prefer", "jcr:content", "--prefer", "metadata", "--threads", 32);
    var unused =
        proxy.once(c -> c.name().equals("getMore"), Fault.DELAY_REPLY, Duration.ofHours(1));
    Process process = command.start();
    try {
      File work = out.resolve(".unfinished-export").toFile();
      await()
          .atMost(Duration.ofMinutes(2))
          .until(
              () -> work.exists() && work.list((in, name) -> name.matches("\\d+.json")).length > 3);
    } finally {
      process.destroyForcibly().waitFor();
    }
    assertThat(out.toFile().list()).containsExactly(".unfinished-export");
    assertThat(exports.checkpoints.list()).hasSize(2);
    String own = exports.checkpoints.list().get(1).name();

    assertThat(command.run().succeeded())
        .contains("Checkpoint: " + own + " (released)", "Preferred names: jcr:content, metadata");
    assertThat(summary().getInteger("resumedPartitions")).isGreaterThan(3);
    assertThat(exports.checkpoints.list()).hasSize(1);
    exports.run(Exports.request(folder.resolve("whole"), repository.checkpoint()));
    assertThat(Files.mismatch(Exports.file(out), Exports.file(folder.resolve("whole"))))
        .isEqualTo(-1);
  }

  @Test
  void definitionsGiveThePathsAndThePreferredNames() throws Exception {
    Path definitions =
        Files.writeString(
            folder.resolve("definitions.json"),
            """
            {"/oak:index/assets": {
              "jcr:primaryType": "nam:oak:QueryIndexDefinition", "type": "lucene", "async": "async",
              "includedPaths": ["/content/dam/f0001"],
              "indexRules": {"app:Asset": {}},
              "aggregates": {"app:Asset": {"include0": {"path": "jcr:content/renditions"}}}}}
            """);
    assertThat(export().with("--definitions", definitions).run().succeeded())
        .contains("Paths: /content/dam/f0001", "Preferred names: jcr:content, renditions");
    assertThat(Exports.paths(out)).hasSize(4 + Assets.PER_FOLDER * Assets.NODES);
  }

  @Test
  void largeNodesInARowFitInASmallHeap() throws Exception {
    int nodes = 30;
    try (TestMongo mongo = TestMongo.fresh()) {
      DocumentNodeStore oak = OakStores.open(mongo.uri());
      String text = "x".repeat(10 << 20);
      for (int i = 0; i < nodes; i++) {
        String path = "/n" + i;
        commit(oak, root -> Trees.create(root, path).setProperty("p", text));
      }
      commit(oak, root -> Trees.create(root, "/a|b"));
      oak.dispose();
      assertThat(export(Program.bundlor(folder, "-Xmx200m"), mongo.uri()).run().succeeded())
          .contains("Exported " + (nodes + 1) + " nodes", "Side file: 1 more");
      assertThat(summary().getInteger("documentBytes")).isGreaterThan(nodes * text.length());
    }
  }

  @Test
  void checkVerifiesAnExportWithoutAStore() throws Exception {
    exports.run(Exports.request(out, repository.checkpoint()));
    Program check = Program.bundlor(folder).with("check", "--export", out);
    assertThat(check.run().succeeded()).contains(repository.expected().lines().size() + " nodes");

    byte[] bytes = Files.readAllBytes(Exports.file(out));
    bytes[bytes.length / 2] ^= 1;
    Files.write(Exports.file(out), bytes);
    Program.Outcome damaged = check.run();
    assertThat(damaged.status()).isEqualTo(1);
    assertThat(damaged.err()).contains("does not match its checksum");
  }

  @Test
  void anUnreachableServer() throws Exception {
    String uri = "mongodb://user:secret@127.0.0.1:" + MongodProcess.freePort() + "/oak";
    assertRefused(export(Program.bundlor(folder), uri), "Cannot reach MongoDB");
  }

  @Test
  void aWrongPasswordFailsAndTheRoleReadIsEnough() throws Exception {
    try (MongodProcess server = MongodProcess.withAuth();
        OakWrittenStore guarded = OakWrittenStore.in(TestMongo.on(server.uri()))) {
      server.createUser(guarded.mongo().name(), "reader", "right", "read");
      String uri = "mongodb://reader:%s@" + server.address() + "/" + guarded.mongo().name();
      assertRefused(export(Program.bundlor(folder), uri.formatted("secret")), "refused the login");
      assertRefused(export(Program.bundlor(folder), uri.formatted("right")), "denied access");
      export(Program.bundlor(folder), uri.formatted("right"))
          .with("--checkpoint", guarded.checkpoint(), "--plan", "modified")
          .with("--prefer", "jcr:content", "--prefer", "metadata")
          .run()
          .succeeded();
      guarded.expected().assertIn(out);
    }
  }

  @Test
  void anUnknownCheckpoint() throws Exception {
    assertRefused(export().with("--checkpoint", "r1-0-1"), "has no checkpoint 'r1-0-1'");
  }

  @Test
  void anEmptyDatabase() throws Exception {
    try (TestMongo empty = TestMongo.fresh()) {
      assertRefused(export(Program.bundlor(folder), empty.uri()), "There is no repository");
      assertThat(empty.database().listCollectionNames()).isEmpty();
    }
  }

  @Test
  void aBrokenDefinitionsFile() throws Exception {
    Path broken = Files.writeString(folder.resolve("broken.json"), "{\"/oak:index/a\": {");
    assertRefused(export().with("--definitions", broken), "broken.json");
  }

  /** A limit on the size of files fails a write as a full disk does, and needs no mount. */
  @Test
  void aDiskThatFillsUp() throws Exception {
    List<String> limited = new ArrayList<>(List.of("sh", "-c", "ulimit -f 400; exec \"$@\"", "sh"));
    limited.addAll(export().with("--compression", "none").command());
    Program.Outcome outcome = new Program(folder, limited).run();
    assertOneMessage(outcome, "Cannot write the export to " + out);
    assertThat(exports.checkpoints.list()).hasSize(1);
  }

  @Test
  void contradictoryArgumentsAreAWrongCall() throws Exception {
    Program.Outcome outcome = export().with("--include", "/a/b", "--exclude", "/a/").run();
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("--exclude /a leaves nothing of /a/b");
  }

  private void assertRefused(Program command, String message) throws Exception {
    String before = repository.mongo().fingerprint();
    assertOneMessage(command.run(), message);
    assertThat(repository.mongo().fingerprint()).isEqualTo(before);
  }

  private void assertOneMessage(Program.Outcome outcome, String message) {
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.out()).isEmpty();
    // A slow machine also shows progress.
    assertThat(outcome.err().lines().filter(line -> !line.matches("(Planning|Downloading).*")))
        .singleElement()
        .asString()
        .contains(message)
        .doesNotContain("secret");
    assertThat(out.toFile().list()).isNullOrEmpty();
  }

  private Program export() {
    return export(Program.bundlor(folder), repository.mongo().uri());
  }

  private Program export(Program bundlor, String uri) {
    return bundlor.with("export", "--store", uri, "--out", out);
  }

  private Document summary() throws IOException {
    return Document.parse(Files.readString(out.resolve("summary.json")));
  }
}
