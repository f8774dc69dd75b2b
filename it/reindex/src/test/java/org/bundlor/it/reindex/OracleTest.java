package org.bundlor.it.reindex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.bundlor.it.reindex.Repositories.writeFile;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedSet;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStateUtils;
import org.bundlor.api.index.DefinitionsFile;
import org.bundlor.api.index.IndexDefinition;
import org.bundlor.api.index.ReindexRequest;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * One job builds an index for each feature on eight threads, and another on one. Oak builds them by
 * its own traversal.
 */
class OracleTest {
  private static final long SEED = 5;
  private static final int ASSETS = 220;
  static final List<Feature> FEATURES = Feature.ALL;

  private static Site site;
  private static NodeState onEightThreads;
  private static NodeState onOneThread;
  private static NodeState byOak;
  private static Answers ours;
  private static Answers oaks;

  @BeforeAll
  static void build(@TempDir Path folder) throws IOException {
    site = Site.embedded(folder);
    Repositories.initialize(site.store());
    new Assets(SEED).populate(site.store(), ASSETS);
    OakStores.commit(site.store(), OracleTest::vary);
    List<IndexDefinition> definitions = FEATURES.stream().map(Feature::definition).toList();
    byOak = Answers.traversed(site.store().getRoot(), definitions);

    Path file = folder.resolve("definitions.json");
    DefinitionsFile.write(definitions, file);
    site.reindex(ReindexRequest.of().withDefinitions(file));
    onOneThread = site.store().getRoot();
    site.threads = 8;
    site.reindex(ReindexRequest.of().withDefinitions(file));
    onEightThreads = site.store().getRoot();
    ours = new Answers(onEightThreads);
    oaks = new Answers(byOak);
  }

  @AfterAll
  static void close() throws Exception {
    ours.close();
    oaks.close();
    site.close();
  }

  @ParameterizedTest
  @FieldSource("FEATURES")
  void oakAnswersTheSameAsFromItsOwnIndex(Feature feature) {
    for (String statement : feature.queries()) {
      String query = statement + " option(traversal fail, index tag " + feature.name() + ")";
      assertThat(ours.plan(query)).contains("lucene:" + feature.name());
      ours.assertSameAs(oaks, query);
    }
  }

  @ParameterizedTest
  @FieldSource("FEATURES")
  void documentsAreOaksOnOneThreadAndOnEight(Feature feature) throws IOException {
    Map<String, SortedSet<String>> expected = IndexContent.of(byOak, feature.path());
    assertThat(expected).isNotEmpty();
    for (NodeState root : List.of(onOneThread, onEightThreads)) {
      Map<String, SortedSet<String>> actual = IndexContent.of(root, feature.path());
      assertThat(actual.keySet()).isEqualTo(expected.keySet());
      expected.forEach((path, facts) -> assertThat(actual.get(path)).as(path).isEqualTo(facts));
      assertThat(facetsOf(root, feature)).isEqualTo(facetsOf(byOak, feature));
    }
  }

  /** Indexing records there which facets have several values. */
  private static Map<String, Map<String, String>> facetsOf(NodeState root, Feature feature) {
    var nodes = Trees.flatten(NodeStateUtils.getNode(root, feature.path() + "/facets"));
    nodes.values().forEach(properties -> properties.remove(":childOrder"));
    return nodes;
  }

  /** Makes the assets differ in shape, so that ranges end everywhere within them. */
  private static void vary(NodeBuilder root) {
    var random = new Random(SEED);
    for (int number = 0; number < ASSETS; number++) {
      NodeBuilder content = Trees.create(root, Assets.path(number) + "/jcr:content");
      Trees.create(content, "/renditions/web.jpg/jcr:content")
          .setProperty("caption", "caption" + number);
      if (random.nextInt(3) == 0) {
        content.setProperty("expiry", 1L);
      }
      if (random.nextInt(3) == 0) {
        content
            .child("metadata")
            .setProperty("rating", random.nextLong(5))
            .setProperty("jcr:mixinTypes", List.of("mix:title"), Type.NAMES);
      }
      for (int i = random.nextInt(20) == 0 ? 60 : 0; i > 0; i--) {
        Trees.create(content, "/metadata/history/" + i);
      }
    }
    byte[] text = ("early " + "filler ".repeat(1000) + "late").getBytes(UTF_8);
    writeFile(root, "/content/docs/plain", "text/plain", text);
    writeFile(root, "/content/docs/mapped", "text/x-notes", text);
    writeFile(root, "/content/docs/turnedOff", "text/html", text);
    writeFile(root, "/content/docs/short", "text/plain", "early short".getBytes(UTF_8));
  }
}
