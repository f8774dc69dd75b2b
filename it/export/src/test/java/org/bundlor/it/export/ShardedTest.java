package org.bundlor.it.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bundlor.it.export.Exports.request;
import static org.bundlor.testing.OakStores.commit;

import java.nio.file.Path;
import java.time.Duration;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.bson.Document;
import org.bundlor.api.export.Plan;
import org.bundlor.api.mongo.MongoUri;
import org.bundlor.download.MongoDownloader;
import org.bundlor.download.MongoDownloader.Patience;
import org.bundlor.testing.Assets;
import org.bundlor.testing.MongodProcess;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.ShardedCluster;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Exports through mongos. The second of the two shards has a secondary. */
@Tag("mongo")
class ShardedTest {
  @AutoClose static ShardedCluster cluster;

  @TempDir Path out;

  @BeforeAll
  static void start() {
    cluster = ShardedCluster.start(1);
  }

  @Test
  void rangesThatMoveDuringTheDownloadCostNoNode() {
    try (var repository = OakWrittenStore.in(cluster.fresh("4:" + Assets.path(300)));
        Exports exports = new Exports(repository.mongo().uri())) {
      assertThat(cluster.storedPerShard(repository.mongo().name())).doesNotContain(0L);
      for (Plan plan : Plan.values()) {
        Path directory = out.resolve(plan.name());
        String from = plan == Plan.ID ? "6:" : "7:";
        Runnable move = () -> cluster.moveToFirst(repository.mongo().name(), from, from + "~");
        long before = cluster.storedPerShard(repository.mongo().name()).get(0);

        exports.run(
            request(directory, repository.checkpoint()).withPlan(plan),
            Watcher.afterBatch(2, move));

        assertThat(cluster.storedPerShard(repository.mongo().name()).get(0)).isGreaterThan(before);
        repository.expected().assertIn(directory);
      }
    }
  }

  @Test
  void byHashAndSinceAnEarlierExport(@TempDir Path old) {
    try (TestMongo mongo = TestMongo.on(cluster.uri())) {
      cluster.shard(mongo.name(), new Document("_id", "hashed"));
      DocumentNodeStore oak = OakStores.openWithRules(mongo.uri(), Assets.RULES);
      try (Exports exports = new Exports(mongo.uri())) {
        new Assets(1).populate(oak, 100);
        exports.run(request(old, oak.checkpoint(Exports.DAY)));
        Expected.of(oak.getRoot()).assertIn(old);

        new Assets(2).populate(oak, 100, 120, 10);
        commit(oak, root -> Trees.create(root, Assets.path(7)).remove());
        String checkpoint = oak.checkpoint(Exports.DAY);
        oak.runBackgroundOperations();
        exports.run(request(out, checkpoint).withSince(old));

        Expected.of(oak.getRoot()).assertIn(out);
        assertThat(cluster.storedPerShard(mongo.name())).doesNotContain(0L);
      } finally {
        oak.dispose();
      }
    }
  }

  @Test
  void aSecondaryThatLacksCommitsOfItsShardGivesNoShortExport() {
    MongodProcess behind = cluster.shards().get(1).secondaries().get(0);
    try (TestMongo mongo = cluster.fresh("1:")) {
      DocumentNodeStore oak = OakStores.open(mongo.uri(), builder -> builder.setAsyncDelay(0));
      try (Exports exports = new Exports(mongo.uri())) {
        new Assets(1).populate(oak, 20);
        oak.runBackgroundOperations();
        behind.admin("{configureFailPoint: 'stopReplProducer', mode: 'alwaysOn'}");
        // These stay unpublished, so the root's shard sees nothing of them.
        new Assets(1).populate(oak, 20, 30, 1);
        var patience = new Patience(Duration.ofMinutes(2), Duration.ofSeconds(1));
        exports.downloader = new MongoDownloader(MongoUri.parse(mongo.uri()), patience);
        Watcher watcher = Watcher.passive();

        exports.run(request(out, oak.checkpoint(Exports.DAY)), watcher);

        Expected.of(oak.getRoot()).assertIn(out);
        assertThat(watcher.notes).anyMatch(note -> note.contains("A secondary is behind"));
      } finally {
        behind.admin("{configureFailPoint: 'stopReplProducer', mode: 'off'}");
        oak.dispose();
      }
    }
  }
}
