package org.bundlor.it.reindex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.BundlorException;
import org.bundlor.api.index.ReindexRequest;
import org.bundlor.lucene.FileIndex;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job that did not finish leaves, and what the next one makes of it. */
class ResumeTest extends OnEmbeddedSite {
  private static final ReindexRequest ALL = ReindexRequest.of();

  private final List<String> phases = new CopyOnWriteArrayList<>();

  @BeforeEach
  void write() {
    add("/docs/heron");
    add("/other/heron");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Downloading", "Indexing", "Finishing", "Uploading", "Catching up"})
  void cancelledJobStopsAndTheSameRequestFinishesItWithLaterChanges(String phase) {
    cancelAt(phase, ALL);
    assertThat(site.node(FileIndex.PATH).hasChildNode(":data")).isFalse();
    await().until(() -> jobThreads().findAny().isEmpty());
    String checkpoint = site.checkpoints().list().get(0).name();
    add("/later/heron");
    OakStores.commit(store, root -> Trees.create(root, "/other").remove());

    assertThat(site.reindex(ALL).checkpoint()).isEqualTo(checkpoint);

    assertThat(phases.contains("Downloading")).isEqualTo(phase.equals("Downloading"));
    assertThat(Answers.filesWith(store, "heron")).containsOnly("/docs/heron", "/later/heron");
    assertThat(store.checkpoints()).containsExactly(site.laneCheckpoint());
    assertThat(site.work()).isEmptyDirectory();
  }

  @Test
  void onlyTheOwnerMayReadTheWork() throws IOException {
    cancelAt("Indexing", ALL);
    assertThat(Files.getPosixFilePermissions(jobFolder()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void correctedDefinitionIsBuiltFromTheSameDownloadOnlyIfThatCoversIt() throws IOException {
    NodeState everywhere = site.node(FileIndex.PATH);
    NodeState inDocs =
        everywhere
            .builder()
            .setProperty("includedPaths", List.of("/docs"), Type.STRINGS)
            .getNodeState();

    cancelAt("Indexing", defining(FileIndex.PATH, inDocs));
    site.reindex(defining(FileIndex.PATH, everywhere));
    assertThat(phases).contains("Downloading");
    assertThat(Answers.filesWith(store, "heron")).hasSize(2);

    cancelAt("Uploading", ALL);
    site.reindex(defining(FileIndex.PATH, inDocs));
    assertThat(phases).doesNotContain("Downloading");
    assertThat(Answers.filesWith(store, "heron")).containsExactly("/docs/heron");
  }

  @Test
  void downloadIsNotUsedOnceItsCheckpointIsGone() {
    cancelAt("Indexing", ALL);
    store.release(site.checkpoints().list().get(0).name());
    add("/later/heron");

    assertThat(site.reindex(ALL).build().documents()).containsEntry(FileIndex.PATH, 3L);
  }

  @Test
  void jobThatFailedAtANodeContinuesUntilThatNodeIsRepaired() throws IOException {
    Repositories.writeFile(store, "/docs/lost", "heron");
    PathUtils.cleanDirectory(site.blobFolder());
    assertFailsResumably(ALL, "/docs/lost");
    site.onPhase = phases::add;
    assertFailsResumably(ALL, "/docs/lost");
    assertThat(phases).doesNotContain("Downloading");

    OakStores.commit(store, root -> Trees.create(root, "/docs/lost").remove());
    site.reindex(ALL);

    assertThat(Answers.filesWith(store, "heron")).hasSize(2);
    assertThat(site.work()).isEmptyDirectory();
  }

  @Test
  void changedNodeTypesMakeTheJobStartAfresh() {
    cancelAt("Indexing", ALL);
    OakStores.commit(
        store,
        root ->
            Trees.create(root, "/jcr:system/jcr:nodeTypes/app:Asset")
                .setProperty("jcr:isQueryable", false));

    site.reindex(ALL);

    assertThat(phases).contains("Downloading");
  }

  @Test
  void expiredCheckpointGoesWithItsFolder() {
    cancelAt("Indexing", ALL);
    site.checkpoints().renew(site.checkpoints().list().get(0).name(), Duration.ZERO);

    site.reindex(ALL);

    assertThat(phases).contains("Downloading");
    assertThat(site.checkpoints().list()).hasSize(1);
    assertThat(site.work()).isEmptyDirectory();
  }

  @Test
  void damagedDownloadIsThrownAway() throws IOException {
    cancelAt("Indexing", ALL);
    Path data = jobFolder().resolve("export/store-sorted.json.lz4");
    byte[] bytes = Files.readAllBytes(data);
    bytes[bytes.length / 2] ^= 1;
    Files.write(data, bytes);
    assertThatThrownBy(() -> site.reindex(ALL)).hasMessageContaining("checksum");
    assertThat(site.work()).isEmptyDirectory();

    cancelAt("Indexing", ALL);
    Files.delete(jobFolder().resolve("export/export.json"));
    site.reindex(ALL);
    assertThat(Answers.filesWith(store, "heron")).hasSize(2);
  }

  @Test
  void anyJobRemovesWorkThatNobodyContinuedWithinADay() throws IOException {
    cancelAt("Indexing", ALL.withOut(folder.resolve("out")));
    Path abandoned = jobFolder();
    site.reindex(ALL);
    assertThat(abandoned).exists();

    Files.setLastModifiedTime(abandoned, FileTime.from(Instant.now().minus(Duration.ofHours(25))));
    site.reindex(ALL);
    assertThat(site.work()).isEmptyDirectory();
  }

  @Test
  void linkInPlaceOfTheFolderIsNotFollowed() throws IOException {
    ReindexRequest request = ALL.withCheckpoint(site.checkpoint());
    cancelAt("Indexing", request);
    Path work = jobFolder();
    Path elsewhere = Files.move(work, folder.resolve("elsewhere"));
    Files.createSymbolicLink(work, elsewhere);

    assertThatThrownBy(() -> site.reindex(request)).hasMessageContaining("belongs to someone else");
    assertThat(elsewhere.resolve("export")).isNotEmptyDirectory();
  }

  @Test
  void secondJobOnTheSameIndexesIsRefusedAndHarmsNothing() {
    List<Throwable> refusals = new ArrayList<>();
    site.onFirstIndexedNode = () -> refusals.add(catchThrowable(() -> site.reindex(ALL)));

    site.reindex(ALL);

    assertThat(refusals).singleElement().asString().contains("Another job is building");
    assertThat(Answers.filesWith(store, "heron")).hasSize(2);
  }

  @Test
  void outIsClearedOfWhatAKilledJobHadMovedThere() throws IOException {
    Path out = folder.resolve("out");
    Path marker = Files.createDirectories(out.resolve("reindex-in-progress/indexes")).getParent();
    Files.write(marker.resolve("moves"), List.of("old", "indexer-info.properties"));
    Files.createFile(marker.resolve("indexes/indexer-info.properties"));
    Files.createDirectory(out.resolve("old"));

    site.reindex(ALL.withOut(out));

    assertThat(out.toFile().list())
        .containsOnly("files", "index-definitions.json", "indexer-info.properties");
  }

  /** Interrupts the job as that phase begins, and records the phases of later jobs. */
  private void cancelAt(String phase, ReindexRequest request) {
    Thread job = Thread.currentThread();
    site.onPhase =
        begun -> {
          if (begun.equals(phase)) {
            job.interrupt();
          }
        };
    Throwable failure = catchThrowable(() -> site.reindex(request));
    assertThat(Thread.interrupted()).as("the interrupt is kept after %s", failure).isTrue();
    assertThat(failure).isInstanceOf(BundlorException.class).hasMessageContaining("interrupted");
    phases.clear();
    site.onPhase = phases::add;
  }

  private Path jobFolder() throws IOException {
    try (Stream<Path> folders = Files.list(site.work())) {
      return folders.findAny().orElseThrow();
    }
  }

  private static Stream<String> jobThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.matches("bundlor-(index|upload)-.*|.*-bundlor-export"));
  }

  private void add(String path) {
    OakStores.commit(
        store,
        root -> Trees.create(root, path).setProperty("jcr:primaryType", "nt:file", Type.NAME));
  }
}
