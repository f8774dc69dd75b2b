package org.bundlor.it.export;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.bundlor.pipeline.flatfile.Section;
import org.bundlor.pipeline.flatfile.StoredFlatFile;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Program;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The oak-run jar builds an index from Bundlor's flat file. */
@Tag("mongo")
class OakRunIT {
  private static final String INDEX = "/oak:index/files";
  private static final int FILES = 300;

  @AutoClose final TestMongo mongo = TestMongo.fresh();
  @TempDir Path folder;

  @Test
  void aggregatedTextIsFoundAndNothingIsDownloadedAfresh() throws Exception {
    Program bundlor = Program.bundlor(folder).with("--store", mongo.uri(), "--blobs", "blobs");
    Path files = Files.createDirectory(folder.resolve("files"));
    Program importFiles = bundlor.with("import", files, "--to", "/docs");
    for (int i = 0; i < FILES; i++) {
      Files.createFile(files.resolve("f" + i));
    }
    importFiles.run().succeeded();
    describeFiles();
    // An import also brings the indexing lane up to date, as oak-run's import expects.
    Files.createFile(files.resolve("last"));
    importFiles.run().succeeded();

    bundlor
        .with("export", "--out", "export", "--index", INDEX, "--keep-checkpoint")
        .with("--exclude", "/docs/f7")
        .run()
        .succeeded();
    StoredFlatFile export = StoredFlatFile.open(folder.resolve("export"));
    assertThat(export.file(Section.MAIN).entries()).hasSizeGreaterThan(1);
    Program.oakRun(folder, "-Xmx3g", "-Doak.indexer.sortedFilePath=export")
        .with("index", "--reindex", "--doc-traversal-mode", "--ignore-missing-tika-dep")
        .with("--checkpoint", export.checkpoint(), "--index-paths", INDEX)
        .with("--index-out-dir", "built", "--fds-path", "blobs", mongo.uri())
        .run()
        .succeeded();
    Program.oakRun(folder)
        .with("index", "--index-import", "--read-write", "--index-import-dir", "built/indexes")
        .with("--index-out-dir", "imported", "--fds-path", "blobs", mongo.uri())
        .run()
        .succeeded();

    // The file that only our export lacks shows which one the index was built from.
    String hits =
        bundlor
            .with("query", "select * from [nt:file] where contains(*, 'zebra')")
            .run()
            .succeeded();
    assertThat(hits.lines()).hasSize(FILES - 1).contains("/docs/f0").doesNotContain("/docs/f7");
  }

  @Test
  void importTakesWhatReindexLeavesInOut() throws Exception {
    Program bundlor = Program.bundlor(folder).with("--store", mongo.uri(), "--blobs", "blobs");
    Path files = Files.createDirectory(folder.resolve("files"));
    Files.writeString(files.resolve("before.txt"), "a striped zebra");
    Program importFiles = bundlor.with("import", files, "--to", "/docs");
    importFiles.run().succeeded();
    Files.writeString(
        folder.resolve("new.json"),
        """
        {"/oak:index/new": {"jcr:primaryType": "oak:QueryIndexDefinition",
          "type": "lucene", "async": "async", "async-previous": "async", "tags": ["new"],
          "aggregates": {"nt:file": {"include": {"path": "str:jcr:content"}}},
          "indexRules": {"nt:file": {"properties": {
            "name": {"name": "str::nodeName", "nodeScopeIndex": true}}}}}}""");

    String printed =
        bundlor.with("reindex", "--definitions", "new.json", "--out", "built").run().succeeded();
    // Without a media type, oak-run needs no parser to catch up with it.
    Files.createFile(files.resolve("zebra"));
    importFiles.run().succeeded();
    Program.oakRun(folder)
        .with("index", "--index-import", "--read-write", "--index-import-dir", "built")
        .with("--index-out-dir", "imported", "--fds-path", "blobs", mongo.uri())
        .run()
        .succeeded();

    assertThat(printed).contains("/oak:index/new: 1 documents", "checkpoint: r");
    String query = "select * from [nt:file] where contains(*, 'zebra') option(index tag new)";
    assertThat(bundlor.with("query", query).run().succeeded().lines())
        .containsOnly("/docs/before.txt", "/docs/zebra");
  }

  /**
   * The jar lacks libraries that Tika needs, so the text to aggregate is a property of the child.
   */
  private void describeFiles() {
    DocumentNodeStore oak = OakStores.open(mongo.uri());
    OakStores.commit(
        oak,
        root -> {
          for (int i = 0; i < FILES; i++) {
            Trees.create(root, "/docs/f" + i + "/jcr:content")
                .setProperty("jcr:description", "a striped zebra ".repeat(500));
          }
        });
    oak.dispose();
  }
}
