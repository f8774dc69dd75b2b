package org.bundlor.it.reindex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.bundlor.it.reindex.Answers.filesWith;
import static org.bundlor.it.reindex.Repositories.writeFile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bundlor.api.BundlorException;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.api.index.ReindexRequest;
import org.bundlor.lucene.FileIndex;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A reindex from an export that was made earlier. */
class FromExportTest extends OnEmbeddedSite {
  private Path from;
  private ExportRequest export;
  private ReindexRequest reindex;

  @BeforeEach
  void prepare() {
    writeFile(store, "/docs/a", "heron");
    writeFile(store, "/docs/side|file", "heron");
    from = folder.resolve("export");
    export =
        ExportRequest.to(from).withKeepCheckpoint(true).withPreferredNames(List.of("jcr:content"));
    reindex = ReindexRequest.of().withFrom(from);
  }

  @Test
  void catchesUpWithoutADownloadAndLeavesTheExportAndItsCheckpoint() {
    String checkpoint =
        site.export(
            export
                .withPreferredNames(List.of("jcr:content", "a", "unused"))
                .withScope(PathScope.of(List.of(), List.of("/jcr:system"))));
    writeFile(store, "/docs/later", "heron");
    List<String> phases = new ArrayList<>();
    site.onPhase = phases::add;

    site.reindex(reindex);

    assertThat(filesWith(store, "heron")).containsOnly("/docs/a", "/docs/side|file", "/docs/later");
    assertThat(phases).startsWith("Indexing");
    assertThat(site.checkpoints().find(checkpoint).orElseThrow().expires())
        .isAfter(Instant.now().plus(Duration.ofDays(6)));
    assertThat(from.resolve("export.json")).exists();
  }

  @Test
  void refusesAnExportThatDidNotEnd() {
    ExportRequest resumable = export.withCheckpoint(site.checkpoint());
    site.onPhase =
        phase -> {
          if (phase.equals("Merging")) {
            throw new BundlorException("Interrupted.");
          }
        };
    assertThatThrownBy(() -> site.export(resumable)).hasMessage("Interrupted.");

    assertRefused(reindex, "no finished export", "export.json", "run its command again");
  }

  @Test
  void refusesAnIncompleteCopy() throws IOException {
    site.export(export);
    for (String name :
        List.of(
            "store-sorted.json.lz4",
            "store-sorted.frames",
            "side-nodes.json.lz4",
            "side-nodes.frames")) {
      Path file = from.resolve(name);
      byte[] whole = Files.readAllBytes(file);
      Files.delete(file);
      assertRefused(reindex, name, "is missing", "Export again");
      Files.write(file, Arrays.copyOf(whole, name.endsWith("lz4") ? whole.length - 10 : 0));
      assertRefused(reindex, name, "Export again");
      Files.write(file, whole);
    }
  }

  @Test
  void changedByteFailsTheJobBeforeTheInstall() throws IOException {
    site.export(export);
    Path data = from.resolve("store-sorted.json.lz4");
    byte[] bytes = Files.readAllBytes(data);
    bytes[bytes.length / 2] ^= 1;
    Files.write(data, bytes);

    assertFailsCleanly(reindex, "checksum", "Export again");
    assertThat(data).hasBinaryContent(bytes);
  }

  @Test
  void refusesAnotherRepositorysExport() throws Exception {
    try (Site other = Site.embedded(folder.resolve("other"))) {
      other.export(export);
    }

    assertRefused(reindex, "belongs to another repository", "Check --store");
  }

  @Test
  void refusesAnExportWhoseCheckpointWasNotKept() {
    String checkpoint = site.export(export.withKeepCheckpoint(false));

    assertRefused(reindex, checkpoint, "was released", "--keep-checkpoint");
  }

  @Test
  void refusesAnExportWhoseCheckpointHasExpired() {
    String checkpoint = site.export(export);
    site.checkpoints().renew(checkpoint, Duration.ofMillis(1));
    await().until(() -> !store.checkpoints().iterator().hasNext());

    assertRefused(reindex, checkpoint, "expired at", "--keep-checkpoint");
  }

  @Test
  void refusesAnotherCheckpointThanTheExports() {
    String checkpoint = site.export(export);

    assertRefused(reindex.withCheckpoint(site.checkpoint()), checkpoint, "Leave out --checkpoint");
  }

  @Test
  void refusesAFilterThatLeavesOutIndexedPaths() {
    String needs = FileIndex.PATH + " needs / without /jcr:system";

    site.export(export.withScope(PathScope.of(List.of("/docs"), List.of())));
    assertRefused(reindex, "holds /docs,", needs, "--index");

    site.export(export.withScope(PathScope.of(List.of(), List.of("/docs/a"))));
    assertRefused(reindex, "holds / without /docs/a,", needs, "--index");
  }

  @Test
  void refusesPreferredNamesThatLackOneOfTheIndex() {
    site.export(export.withPreferredNames(List.of("metadata")));

    assertRefused(reindex, "preferred names", FileIndex.PATH, ": jcr:content.", "--index");
  }

  /** No phase of the job begins, and nothing is written, not even the folder for a result. */
  private void assertRefused(ReindexRequest request, String... message) {
    List<String> phases = new ArrayList<>();
    site.onPhase = phases::add;
    Path out = folder.resolve("out");

    assertFailsCleanly(request, message);
    assertFailsCleanly(request.withOut(out), message);

    assertThat(phases).isEmpty();
    assertThat(out).doesNotExist();
  }
}
