package org.bundlor.it.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bundlor.testing.OakStores.commit;

import com.mongodb.client.model.Filters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.spi.blob.MemoryBlobStore;
import org.bundlor.api.bundling.BundlingRules;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.bundlor.impl.embedded.EmbeddedDocumentStore;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands gc and check, as processes. */
class MaintenanceIT {
  @TempDir Path directory;

  @Test
  void collectsAReplacedBinaryAndNamesAMissingOne() throws IOException {
    var cli = new Cli(directory, null);
    for (String name : List.of("a", "b", "c")) {
      cli.write("docs/" + name + ".txt", (name + " water").repeat(2000));
    }
    cli.run("import", "docs", "--to", "/docs").lines();
    Path replaced = binaryOf("docs/a.txt");
    cli.write("docs/a.txt", "land ".repeat(2000));
    cli.run("import", "docs", "--to", "/docs").lines();
    // The old revision is kept until the lane's checkpoint is younger than its split.
    cli.write("docs/d.txt", "later");
    cli.run("import", "docs", "--to", "/docs").lines();

    cli.run("gc", "--binaries").lines();
    assertThat(cli.run("gc", "--older-than", "0").lines()).hasSize(1);
    assertThat(replaced).exists();
    assertThat(cli.run("gc", "--older-than", "0", "--binaries").lines()).hasSize(2);
    assertThat(replaced).doesNotExist();
    assertThat(cli.run("check").lines()).singleElement().asString().endsWith("No faults.");

    Files.delete(binaryOf("docs/b.txt"));
    Cli.Result check = cli.run("check");
    assertThat(check.status()).isOne();
    assertThat(check.out()).startsWith("/docs/b.txt/jcr:content\tblob\t").hasLineCount(1);
    assertThat(check.err()).contains("Faults: 1");
  }

  @Test
  void aReaderSeesTheLastCommitBeforeACrash() {
    StoreSettings neverPublishing = StoreSettings.defaults().withSyncInterval(Duration.ofDays(1));
    BundlorNodeStore crashed;
    try (var documents = EmbeddedDocumentStore.open(directory.resolve("bundlor-data"))) {
      crashed =
          BundlorNodeStore.open(
              documents, new MemoryBlobStore(), BundlingRules.NONE, neverPublishing);
      commit(crashed, root -> root.child("last").setProperty("word", "acknowledged"));
    }
    crashed.close();

    assertThat(new Cli(directory, null).run("inspect", "/last").out()).contains("acknowledged");
  }

  @Test
  @Tag("mongo")
  void aDryRunACheckAndARefusalWriteNothing() throws IOException {
    try (TestMongo mongo = TestMongo.fresh()) {
      var cli = new Cli(directory, mongo.uri());
      DocumentNodeStore oak = OakStores.open(mongo.uri());
      new Assets(1, 10_000).populate(oak, 5);
      commit(oak, root -> Trees.create(root, "/gone/child"));
      commit(oak, root -> root.child("gone").remove());
      oak.dispose();
      Path foreign = cli.write("foreign/aa/bb/cc/aabbcc", "Another repository's binary");
      String before = mongo.fingerprint();

      assertThat(cli.run("gc", "--older-than", "0", "--binaries", "--dry-run").lines().get(0))
          .startsWith("Would remove 2 documents");
      cli.run("check").lines();
      cli.run("gc", "--older-than", "0", "--binaries", "--blobs", "foreign")
          .assertFailure(1, "--blobs");
      cli.run("gc", "--older-than", "24").assertFailure(2, "'24' is no duration");
      assertThat(mongo.fingerprint()).isEqualTo(before);
      assertThat(foreign).exists();

      assertThat(cli.run("gc", "--older-than", "0").lines().get(0))
          .startsWith("Removed 2 documents");
      assertThat(mongo.collection("nodes").countDocuments(Filters.regex("_id", "gone"))).isZero();
    }
  }

  /** The file in the data store that has the same content. */
  private Path binaryOf(String source) throws IOException {
    try (Stream<Path> files = Files.walk(directory.resolve("bundlor-data/blobs"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (Files.mismatch(file, directory.resolve(source)) < 0) {
          return file;
        }
      }
    }
    throw new AssertionError("The data store has no copy of " + source);
  }
}
