package org.bundlor.it.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.model.Filters;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipInputStream;
import org.bundlor.testing.MongodProcess;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands that run until they are stopped. */
class StartIT {
  @TempDir Path directory;

  @Test
  void theFirstStartMakesAPasswordAndHoldsTheStoreUntilStopped() throws Exception {
    var cli = new Cli(directory, null);
    int port = MongodProcess.freePort();
    try (var server = cli.start("start", "--port", Integer.toString(port))) {
      server.awaitOutput("Log:");
      Path file = directory.resolve("bundlor-data/home/admin-password");
      assertThat(Files.getPosixFilePermissions(file))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
      String password = Files.readString(file).strip();
      assertThat(server.out() + server.err()).doesNotContain(password);

      assertThat(page(port, "bundles.json", password))
          .asString(UTF_8)
          .containsPattern("all \\d+ bundles active");
      assertThat(get(port, "bundles.json", "admin").statusCode()).isEqualTo(401);
      cli.run("start", "--port", Integer.toString(port)).assertFailure(1, "--port");
      cli.run("rules").assertFailure(1, "another process");
      assertThat(server.interrupt().err()).doesNotContain("bundlor:", "Exception");
    }
    assertThat(cli.run("rules").lines()).singleElement().asString().contains("[jcr:content]");
  }

  @Test
  @Tag("mongo")
  void aRunningMemberIndexesAnImportAndShowsNoPassword() throws Exception {
    String secret = "s3cret-word";
    try (MongodProcess mongod = MongodProcess.withAuth()) {
      mongod.createUser("oak", "writer", secret, "readWrite");
      String uri = "mongodb://writer:" + secret + "@" + mongod.address() + "/oak";
      var cli = new Cli(directory, uri);
      int port = MongodProcess.freePort();
      Path home = directory.resolve("bundlor-home/oak");
      try (var server =
          cli.start("start", "--port", Integer.toString(port), "--store", uri, "--blobs", "bin")) {
        server.awaitOutput("Log:");
        cli.write("docs/notes.txt", "heron " + "water ".repeat(5000));
        assertThat(cli.run("import", "docs", "--to", "/docs", "--blobs", "bin").err())
            .contains("Another member is running");
        String query = "SELECT * FROM [nt:file] WHERE CONTAINS(*, 'heron')";
        await()
            .atMost(Cli.PATIENCE)
            .until(
                () -> cli.run("query", "--blobs", "bin", query).out().contains("/docs/notes.txt"));

        String password = Files.readString(home.resolve("admin-password")).strip();
        List<String> pages = new ArrayList<>(statusPages(port, password));
        for (String name :
            List.of(
                "services.json",
                "components/org.bundlor.MongoStore.json",
                "components/org.bundlor.MongoDownloader.json",
                "configMgr/*.json")) {
          pages.add(new String(page(port, name, password), UTF_8));
        }
        assertThat(pages.stream().flatMap(String::lines))
            .anyMatch(line -> line.contains("java.home"))
            .anyMatch(line -> line.contains("org.bundlor.MongoStore"))
            .filteredOn(line -> line.contains(secret) || line.contains(password))
            .isEmpty();
        server.interrupt();
      }
      try (Stream<Path> files = Files.walk(home)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          assertThat(new String(Files.readAllBytes(file), UTF_8).contains(secret))
              .as("%s", file)
              .isFalse();
        }
      }
    }
  }

  @Test
  @Tag("mongo")
  void anInterruptedImportGivesUpItsLeaseAndIsFinishedByTheNext() throws Exception {
    try (TestMongo mongo = TestMongo.fresh()) {
      var cli = new Cli(directory, mongo.uri());
      for (int i = 0; i < 1500; i++) {
        cli.write("docs/" + i + ".bin", "\0");
      }
      try (var running = cli.start("import", "docs", "--to", "/docs")) {
        running.awaitOutput("Created a repository");
        var result = running.interrupt();
        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains("bundlor: Interrupted.");
      }
      var members = mongo.collection("clusterNodes");
      assertThat(members.countDocuments()).isEqualTo(1);
      assertThat(members.countDocuments(Filters.eq("state", "ACTIVE"))).isZero();

      cli.run("import", "docs", "--to", "/docs").lines();
      assertThat(cli.run("query", "SELECT * FROM [nt:file]").lines()).hasSize(1500);
    }
  }

  private static List<String> statusPages(int port, String password) throws IOException {
    List<String> pages = new ArrayList<>();
    byte[] all = page(port, "config/configuration-status.zip", password);
    try (var zip = new ZipInputStream(new ByteArrayInputStream(all))) {
      while (zip.getNextEntry() != null) {
        pages.add(new String(zip.readAllBytes(), UTF_8));
      }
    }
    return pages;
  }

  /** The console's pages appear a moment after its port opens. */
  private static byte[] page(int port, String name, String password) {
    return await()
        .atMost(Cli.PATIENCE)
        .until(() -> get(port, name, password), response -> response.statusCode() == 200)
        .body();
  }

  private static HttpResponse<byte[]> get(int port, String name, String password)
      throws IOException, InterruptedException {
    String login = Base64.getEncoder().encodeToString(("admin:" + password).getBytes(UTF_8));
    var request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/system/console/" + name))
            .header("Authorization", "Basic " + login)
            .build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofByteArray());
  }
}
