package org.bundlor.it.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import org.apache.jackrabbit.api.JackrabbitRepository;
import org.apache.jackrabbit.oak.jcr.Jcr;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("mongo")
class BesideOakIT {
  @TempDir Path directory;

  @Test
  void importIntoARunningOakAddsTheFilesAndNothingElse() throws Exception {
    try (TestMongo mongo = TestMongo.fresh()) {
      DocumentNodeStore oak = OakStores.open(mongo.uri());
      try {
        ((JackrabbitRepository) new Jcr(oak).createRepository()).shutdown();
        // An initializer would bring this back.
        OakStores.commit(oak, root -> root.child("oak:index").child("repMembers").remove());
        oak.runBackgroundOperations();
        var before = outsideTheImport(oak);

        var cli = new Cli(directory, mongo.uri());
        cli.write("docs/notes.txt", "heron");
        var result = cli.run("import", "docs", "--to", "/docs");
        assertThat(result.lines()).singleElement().asString().contains("1 files added");
        assertThat(result.err()).contains("Another member is running");

        await()
            .atMost(Cli.PATIENCE)
            .until(() -> oak.getRoot().getChildNode("docs").hasChildNode("notes.txt"));
        assertThat(outsideTheImport(oak)).isEqualTo(before);
        assertThat(oak.checkpoints()).isEmpty();
        assertThat(directory.resolve("bundlor-home")).doesNotExist();
      } finally {
        oak.dispose();
      }
    }
  }

  private static SortedMap<String, Map<String, String>> outsideTheImport(DocumentNodeStore oak) {
    var nodes = Trees.flatten(oak.getRoot());
    nodes.keySet().removeIf(path -> path.matches("/docs.*|/oak:index/nodetype/:index.*"));
    return nodes;
  }
}
