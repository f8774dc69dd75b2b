package org.bundlor.it.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.bundlor.testing.MongodProcess;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each failure gives one message, changes nothing that is stored, and leaves no whole output. */
@Tag("mongo")
class FailuresIT {
  private static final String SECRET = "s3cret-word";

  @TempDir static Path directory;
  private static TestMongo mongo;
  private static Cli cli;
  private static String checkpoint;
  private static String stored;

  @BeforeAll
  static void createRepository() throws IOException {
    mongo = TestMongo.fresh();
    cli = new Cli(directory, mongo.uri());
    cli.write("docs/large.txt", "heron ".repeat(5000));
    cli.run("import", "docs", "--to", "/docs", "--blobs", "binaries").lines();
    checkpoint = cli.run("checkpoint", "create").lines().get(0);
    stored = mongo.fingerprint();
  }

  @AfterEach
  void nothingChangedAndNothingLooksComplete() {
    assertThat(mongo.fingerprint()).isEqualTo(stored);
    assertThat(directory.resolve("flat/store-sorted.json")).doesNotExist();
    assertThat(directory.resolve("flat/store-sorted.json.lz4")).doesNotExist();
  }

  @AfterAll
  static void dropRepository() {
    mongo.close();
  }

  @Test
  void unreachableServer() {
    String address = "127.0.0.1:" + MongodProcess.freePort();
    var result = cli.run("export", "--out", "flat", "--store", login(address));
    result.assertFailure(1, "Cannot reach", address);
    assertThat(result.err()).doesNotContain(SECRET);
  }

  @Test
  void wrongPassword() {
    try (MongodProcess server = MongodProcess.withAuth()) {
      server.createUser("oak", "reader", "right", "read");
      var result = cli.run("export", "--out", "flat", "--store", login(server.address()));
      result.assertFailure(1, "refused the login");
      assertThat(result.err()).doesNotContain(SECRET);
    }
  }

  @Test
  void unknownCheckpoint() {
    cli.run("export", "--out", "flat", "--checkpoint", "r1-0-1").assertFailure(1, "r1-0-1");
    cli.run("reindex", "--blobs", "binaries", "--checkpoint", "nope").assertFailure(1, "nope");
  }

  @Test
  void emptyDatabase() {
    try (TestMongo empty = TestMongo.fresh()) {
      var onEmpty = new Cli(directory, empty.uri());
      onEmpty.run("export", "--out", "flat").assertFailure(1, "no repository", empty.name());
      onEmpty.run("reindex").assertFailure(1, "no repository");
      onEmpty.run("rules", "set", "nt:file", "a").assertFailure(1, "no repository");
      assertThat(empty.database().listCollectionNames()).isEmpty();
    }
  }

  /** A limit on file size makes a write fail part way as a full disk does, and needs no root. */
  @Test
  void fullOutputDisk() {
    cli.runAfter(
            "ulimit -f 40",
            "export",
            "--out",
            "flat",
            "--compression",
            "none",
            "--checkpoint",
            checkpoint)
        .assertFailure(1, "flat");
    cli.runAfter("exec >/dev/full", "checkpoint", "list").assertFailure(1, "incomplete");
  }

  @Test
  void brokenDefinitionFile() throws IOException {
    cli.write("broken.json", "{\"/oak:index/x\": {\"type\": \"lucene\", ");
    cli.run("export", "--out", "flat", "--definitions", "broken.json")
        .assertFailure(1, "broken.json");
    cli.run("reindex", "--blobs", "binaries", "--definitions", "broken.json")
        .assertFailure(1, "broken.json");
  }

  @Test
  void wrongBlobStore() {
    cli.run("import", "docs", "--to", "/more").assertFailure(1, "--blobs", "/docs/large.txt");
    cli.run("reindex", "--blobs", "docs").assertFailure(1, "--blobs");
    cli.run("start", "--port", "0", "--blobs", "mistyped").assertFailure(1, "--blobs");
    assertThat(directory.resolve("mistyped")).doesNotExist();
  }

  @Test
  void wrongArguments() {
    cli.run("rules", "set", "nt:file", "a/**/b").assertFailure(2, "must come last");
    cli.run("import", "docs", "--to", "relative").assertFailure(2, "absolute");
    cli.run("import", "docs", "--to", "/a[b").assertFailure(2, "a[b");
    cli.run("import", "missing", "--to", "/docs").assertFailure(1, "missing is not a folder");
    cli.run("inspect", "/missing").assertFailure(1, "/missing");
    cli.run("query", "--blobs", "binaries", "SELEKT").assertFailure(1, "not a valid");
    cli.run("query", "--blobs", "binaries", "SELECT * FROM [nt:folder] WHERE CONTAINS(*, 'x')")
        .assertFailure(1, "No index");
    var misplaced = cli.run("rules", login("127.0.0.1"));
    misplaced.assertFailure(2, "Unmatched argument");
    assertThat(misplaced.err()).doesNotContain(SECRET);
  }

  private static String login(String address) {
    return "mongodb://reader:" + SECRET + "@" + address + "/oak";
  }
}
