package org.bundlor.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.bundlor.testing.Migrations;
import org.bundlor.testing.ShardedCluster;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

/** Through mongos, while ranges move between two shards. */
@Tag("mongo")
class ShardedModelTest extends ModelContract {
  final ShardedCluster cluster = ShardedCluster.shared();
  final TestMongo mongo = cluster.fresh("2:", "3:", "4:");
  @AutoClose final Migrations migrations = cluster.migrate(mongo.name());

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("model.seeds", 1));
  }

  @Override
  Backend newBackend() {
    return Backend.mongo(mongo);
  }

  @Override
  void afterHistory() {
    migrations.close();
    assertThat(migrations.moves()).isPositive();
    assertThat(cluster.storedPerShard(mongo.name())).doesNotContain(0L);
  }
}
