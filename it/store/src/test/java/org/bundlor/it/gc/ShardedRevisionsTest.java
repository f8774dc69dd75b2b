package org.bundlor.it.gc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bundlor.testing.OakStores.commit;

import org.bundlor.api.store.Table;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.testing.Assets;
import org.bundlor.testing.Migrations;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.ShardedCluster;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Collection through mongos, while ranges move between two shards. */
@Tag("mongo")
class ShardedRevisionsTest {
  private static final int ASSETS = 50;

  final ShardedCluster cluster = ShardedCluster.shared();
  @AutoClose final Site site = Site.mongo(cluster.fresh("3:", "5:", "7:"));

  @Test
  void removesAllGarbageAndNothingElse() {
    BundlorNodeStore member = site.member();
    OakStores.setRules(member, Assets.RULES);
    new Assets(1).populate(member, 2 * ASSETS);
    Site.heat(member, "/content/hot", 0, 250);
    assertThat(cluster.storedPerShard(site.mongo.name())).doesNotContain(0L);
    assertThat(site.splits()).isNotEmpty();

    try (Migrations migrations = cluster.migrate(site.mongo.name())) {
      for (int round = 0; round < 3 || (migrations.moves() < 3 && round < 200); round++) {
        new Assets(round).populate(member, 2 * ASSETS, 3 * ASSETS, ASSETS);
        commit(member, root -> Trees.create(root, Assets.ROOT + "/f0001").remove());
        member.publish();

        assertThat(site.collect().documents()).isEqualTo(1 + ASSETS * Assets.BUNDLED_DOCUMENTS);
      }
      assertThat(migrations.moves()).isGreaterThanOrEqualTo(3);
    }

    assertThat(site.all(Table.NODES)).noneMatch(document -> document.id().contains("/f0001"));
    assertThat(site.splits()).isEmpty();
    assertThat(site.faults()).isEmpty();
    Trees.assertSame(member.getRoot(), site.oakReader().getRoot());
  }
}
