package org.bundlor.it.reindex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static org.bundlor.it.reindex.Answers.filesWith;
import static org.bundlor.it.reindex.Repositories.runOakLane;
import static org.bundlor.it.reindex.Repositories.writeFile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.jackrabbit.oak.plugins.index.CompositeIndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.importer.ClusterNodeStoreLock;
import org.apache.jackrabbit.oak.plugins.index.importer.IndexImporter;
import org.apache.jackrabbit.oak.plugins.index.lucene.LuceneIndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.lucene.directory.LuceneIndexImporter;
import org.apache.jackrabbit.oak.plugins.index.property.PropertyIndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.reference.ReferenceEditorProvider;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.BundlorException;
import org.bundlor.api.index.Omissions.Omission;
import org.bundlor.api.index.ReindexReport;
import org.bundlor.api.index.ReindexRequest;
import org.bundlor.lucene.FileIndex;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The job's options and failures. */
class JobTest extends OnEmbeddedSite {
  private static final ReindexRequest ALL = ReindexRequest.of();

  @Test
  void corruptDocumentIsNamedAndIndexedWithoutText() {
    writeFile(store, "/docs/good", "heron");
    writeFile(store, "/docs/broken", "application/pdf", "%PDF heron".getBytes(UTF_8));

    ReindexReport report = site.reindex(ALL);

    assertThat(report.build().omissions().named())
        .extracting(Omission::path)
        .containsExactly("/docs/broken/jcr:content@jcr:data");
    assertThat(filesWith(store, "heron")).containsExactly("/docs/good");
    assertThat(filesWith(store, "broken")).containsExactly("/docs/broken");
    assertThat(filesWith(store, "TextExtractionError")).isEmpty();
  }

  @Test
  void documentsWithoutAParserAreCountedByTypeInOneNote() throws IOException {
    List<String> types =
        List.of(
            "application/x-notes",
            "application/x-notes",
            "text/x-ledger",
            "text/plain",
            "image/x-new",
            "audio/x-new",
            "video/x-new",
            "application/octet-stream");
    for (int i = 0; i < types.size(); i++) {
      writeFile(store, "/docs/f" + i, types.get(i), "heron".getBytes(UTF_8));
    }
    Path second = defining("/oak:index/second", site.node(FileIndex.PATH)).definitions();

    site.reindex(ReindexRequest.of(FileIndex.PATH).withDefinitions(second));

    assertThat(site.notes)
        .filteredOn(note -> note.contains("parser"))
        .singleElement()
        .asString()
        .endsWith(": application/x-notes (2), text/x-ledger (1)");
  }

  @ParameterizedTest(name = "the folder existed: {0}")
  @ValueSource(booleans = {true, false})
  void failedJobRemovesOnlyItsOwnFilesFromOut(boolean existed) throws IOException {
    Path out = folder.resolve("out");
    if (existed) {
      Files.createDirectory(out);
    }
    Path mine = out.resolve("mine.txt");
    site.onFirstIndexedNode =
        () -> {
          Uncheck.run(() -> Files.writeString(mine, "mine"));
          throw new BundlorException("Interrupted.");
        };

    assertFailsResumably(ALL.withOut(out), "Interrupted");

    assertThat(out.toFile().list()).containsExactly("mine.txt");
  }

  @Test
  void outOverwritesNothingThatAppearedMeanwhile() {
    Path out = folder.resolve("out");
    Path theirs = out.resolve("indexer-info.properties");
    site.onFirstIndexedNode = () -> Uncheck.run(() -> Files.writeString(theirs, "theirs"));

    assertFailsResumably(ALL.withOut(out), "not an empty folder");

    assertThat(out.toFile().list()).containsExactly("indexer-info.properties");
    assertThat(theirs).hasContent("theirs");
  }

  @Test
  void secondJobCannotTakeTheSameOut() {
    Path out = folder.resolve("out");
    List<Throwable> refusals = new ArrayList<>();
    site.onPhase =
        phase -> {
          site.onPhase = later -> {};
          refusals.add(catchThrowable(() -> site.reindex(ALL.withOut(out))));
        };

    site.reindex(ALL.withOut(out));

    assertThat(refusals).singleElement().asString().contains("not an empty folder");
    assertThat(out.toFile().list())
        .containsExactlyInAnyOrder("files", "index-definitions.json", "indexer-info.properties");
  }

  @Test
  void fileIndexFindsTheLastWordOfALongText() {
    writeFile(store, "/docs/long", "some words ".repeat(50_000) + "heron");
    site.reindex(ALL);
    assertThat(filesWith(store, "heron")).containsExactly("/docs/long");
  }

  @ParameterizedTest(name = "with prefetch: {0}")
  @ValueSource(booleans = {true, false})
  void missingBinaryFailsTheJob(boolean withPrefetch) throws IOException {
    writeFile(store, "/docs/lost", "heron");
    PathUtils.cleanDirectory(site.blobFolder());
    site.prefetch = withPrefetch ? site.prefetch : null;

    assertFailsResumably(ALL, "Cannot fetch the binary /docs/lost/jcr:content@jcr:data");
    Path out = folder.resolve("out");
    assertFailsResumably(ALL.withOut(out), "Cannot fetch");
    assertThat(out).doesNotExist();
  }

  @Test
  void missingBinaryFailsTheCatchUp() throws IOException {
    String checkpoint = site.checkpoint();
    writeFile(store, "/docs/lost", "heron");
    PathUtils.cleanDirectory(site.blobFolder());

    assertFailsResumably(ALL.withCheckpoint(checkpoint), "Cannot fetch the binary /docs/lost");
  }

  @Test
  void badRequestIsRefusedBeforeTheExport() throws IOException {
    List<String> phases = new ArrayList<>();
    site.onPhase = phases::add;
    Path broken = Files.writeString(folder.resolve("broken.json"), "{\"/oak:index/a\": {");
    NodeState synchronous =
        site.node(FileIndex.PATH).builder().setProperty("async", "").getNodeState();
    String expired = site.checkpoints().create(Duration.ofMillis(1), Map.of()).name();
    await().until(() -> !store.checkpoints().iterator().hasNext());

    assertFailsCleanly(ALL.withDefinitions(broken), "broken.json", "line 1");
    assertFailsCleanly(defining("/oak:index/a", synchronous), "no asynchronous lane");
    assertFailsCleanly(ReindexRequest.of("/oak:index/none"), "no index", FileIndex.PATH);
    assertFailsCleanly(ALL.withCheckpoint("r1-0-1"), "no checkpoint 'r1-0-1'");
    assertFailsCleanly(ALL.withOut(folder), "not an empty folder");
    assertFailsCleanly(ALL.withCheckpoint(expired), "expired");
    assertThat(phases).isEmpty();
    assertThat(broken).exists();
  }

  @Test
  void outLeavesWhatOaksImporterTakes() throws Exception {
    runOakLane(store);
    writeFile(store, "/docs/before", "heron");
    NodeState before = store.getRoot();
    Path out = folder.resolve("out");

    ReindexReport report = site.reindex(ALL.withOut(out));

    assertThat(report.install()).isNull();
    Trees.assertSame(before, store.getRoot());
    assertThat(store.checkpoints()).contains(report.checkpoint());

    writeFile(store, "/docs/after", "heron");
    runOakLane(store);
    String oldIndex = site.node(FileIndex.PATH + "/:status").getString("uid");
    var editors =
        CompositeIndexEditorProvider.compose(
            List.of(
                new LuceneIndexEditorProvider(),
                new PropertyIndexEditorProvider(),
                new ReferenceEditorProvider()));
    var importer = new IndexImporter(store, out.toFile(), editors, new ClusterNodeStoreLock(store));
    importer.addImporterProvider(new LuceneIndexImporter());
    importer.importIndex();
    assertThat(site.node(FileIndex.PATH + "/:status").getString("uid")).isNotEqualTo(oldIndex);
    assertThat(filesWith(store, "heron")).containsOnly("/docs/before", "/docs/after");
  }
}
