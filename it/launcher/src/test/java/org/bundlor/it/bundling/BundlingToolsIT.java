package org.bundlor.it.bundling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.model.Filters;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.jackrabbit.oak.InitialContent;
import org.apache.jackrabbit.oak.OakInitializer;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.plugins.index.AsyncIndexUpdate;
import org.apache.jackrabbit.oak.plugins.index.CompositeIndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.IndexUpdateProvider;
import org.apache.jackrabbit.oak.plugins.index.counter.NodeCounterEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.property.PropertyIndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.reference.ReferenceEditorProvider;
import org.apache.jackrabbit.oak.plugins.memory.EmptyNodeState;
import org.apache.jackrabbit.oak.spi.commit.EditorHook;
import org.apache.jackrabbit.oak.spi.state.NodeStateUtils;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.it.launcher.Cli;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A repository that Oak wrote unbundled goes through the commands. With {@code -Dsize.full} it has
 * 50,000 assets, no run is killed, and the sizes and times are printed.
 */
@Tag("mongo")
class BundlingToolsIT {
  private static final boolean FULL = System.getProperty("size.full") != null;
  private static final int COUNT = FULL ? 50_000 : 1_000;
  private static final Assets ASSETS = new Assets(1);

  @TempDir Path directory;
  @AutoClose final TestMongo mongo = TestMongo.fresh();

  @Test
  void adviceRulesAndRebundlingLeaveTheSameTreeInFewerDocuments() throws InterruptedException {
    timed("Oak writes", this::letOakWrite);
    goThroughTheCommands(new Cli(directory, mongo.uri()));
  }

  private void goThroughTheCommands(Cli cli) throws InterruptedException {
    report("Written by Oak");
    String untouched = mongo.fingerprint();

    List<String> advice = timed(cli, "advise");
    assertThat(mongo.fingerprint()).isEqualTo(untouched);
    String command = advice.get(advice.size() - 1);
    assertThat(command).startsWith("bundlor rules set " + Assets.TYPE);
    String saved = String.format(Locale.ROOT, "%,d", COUNT * (Assets.NODES - 1));
    assertThat(advice).contains("  Documents saved:  " + saved);

    timed(cli, Stream.of(command.split(" ")).skip(1).toArray(String[]::new));
    assertThat(timed(cli, "rebundle", "/content/", "--dry-run").get(0))
        .contains("Would", saved + " documents fewer");
    if (!FULL) {
      killHalfway(cli);
    }
    timed(cli, "rebundle", "/content");
    assertThat(bundles()).isEqualTo(COUNT);
    report("Rebundled");

    timed(cli, "gc", "--older-than", "0");
    report("Collected");
    assertThat(mongo.collection("nodes").countDocuments(Filters.regex("_id", ":/content/.*jpg")))
        .isEqualTo(COUNT);
    timed("Oak reads the same tree", this::assertOakReadsTheAssets);
    assertThat(timed(cli, "check")).singleElement().asString().endsWith("No faults.");
  }

  /** The lane runs first, so that it is behind and the command has to run it. */
  private void letOakWrite() {
    DocumentNodeStore oak = OakStores.open(mongo.uri());
    try {
      var editors =
          CompositeIndexEditorProvider.compose(
              List.of(new PropertyIndexEditorProvider(), new ReferenceEditorProvider()));
      OakInitializer.initialize(
          oak, new InitialContent(), new EditorHook(new IndexUpdateProvider(editors)));
      OakStores.commit(oak, root -> Trees.create(root, OakStores.RULES_PATH).remove());
      try (var lane = new AsyncIndexUpdate("async", oak, new NodeCounterEditorProvider())) {
        lane.run();
      }
      assertThat(oak.checkpoints()).hasSize(1);
      ASSETS.populate(oak, COUNT);
    } finally {
      oak.dispose();
    }
    assertThat(bundles()).isZero();
  }

  private void killHalfway(Cli cli) {
    try (Cli.Running killed = cli.start("rebundle", "/content")) {
      await()
          .atMost(Cli.PATIENCE)
          .pollInterval(Duration.ofMillis(10))
          .until(() -> isBundle(Assets.path(COUNT / 10)) || !killed.process().isAlive());
    }
    assertThat(bundles()).isBetween(1L, COUNT - 1L);
  }

  private void assertOakReadsTheAssets() {
    DocumentNodeStore oak = OakStores.openReadOnly(mongo.uri());
    try {
      for (int first = 0; first < COUNT; first += Assets.PER_FOLDER) {
        var expected = EmptyNodeState.EMPTY_NODE.builder();
        for (int number = first; number < first + Assets.PER_FOLDER; number++) {
          ASSETS.add(expected, number);
        }
        String folder = PathUtils.getParentPath(Assets.path(first));
        Trees.assertSame(
            NodeStateUtils.getNode(expected.getNodeState(), folder),
            NodeStateUtils.getNode(oak.getRoot(), folder));
      }
      assertThat(NodeStateUtils.getNode(oak.getRoot(), Assets.ROOT).getChildNodeNames())
          .hasSize(COUNT / Assets.PER_FOLDER);
      assertThat(oak.checkpoints())
          .containsExactly(oak.getRoot().getChildNode(":async").getString("async"));
    } finally {
      oak.dispose();
    }
  }

  private static void timed(String step, Runnable work) {
    long start = System.nanoTime();
    work.run();
    if (FULL) {
      System.out.printf("%s: %.1f s%n", step, (System.nanoTime() - start) / 1e9);
    }
  }

  private static List<String> timed(Cli cli, String... arguments) throws InterruptedException {
    if (!FULL) {
      return cli.run(arguments).lines();
    }
    long start = System.nanoTime();
    try (Cli.Running running = cli.startAfter("unset JAVA_OPTS", arguments)) {
      running.process().waitFor();
      System.out.printf(
          "%s: %.1f s%n%s%s",
          String.join(" ", arguments),
          (System.nanoTime() - start) / 1e9,
          running.err(),
          running.out());
      return running.finish().lines();
    }
  }

  private void report(String stage) {
    if (FULL) {
      var statistics =
          mongo.database().runCommand(new BsonDocument("collStats", new BsonString("nodes")));
      System.out.printf(
          "%s: %s documents, %s bytes%n", stage, statistics.get("count"), statistics.get("size"));
    }
  }

  private boolean isBundle(String path) {
    return mongo
            .collection("nodes")
            .countDocuments(Filters.and(Filters.eq(Ids.of(path)), Filters.exists(Fields.PATTERN)))
        > 0;
  }

  private long bundles() {
    return mongo.collection("nodes").countDocuments(Filters.exists(Fields.PATTERN));
  }
}
