package org.bundlor.it.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bundlor.api.store.DocumentStore.NO_DEADLINE;
import static org.bundlor.api.store.Table.NODES;

import java.util.List;
import org.bson.Document;
import org.bundlor.api.BundlorException;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.StoreException;
import org.bundlor.api.store.Table;
import org.bundlor.format.IdRange;
import org.bundlor.format.Write;
import org.bundlor.mongo.MongoDocumentStore;
import org.bundlor.testing.Migrations;
import org.bundlor.testing.MongodProcess;
import org.bundlor.testing.ShardedCluster;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The contract through mongos, while ranges move between two shards. */
@Tag("mongo")
class ShardedDocumentStoreTest extends DocumentStoreContract {
  private static final List<String> ON_BOTH = List.of("a", "b", "y", "z");

  static ShardedCluster cluster;
  static TestMongo mongo;
  static Migrations migrations;

  @BeforeAll
  static void shard() {
    cluster = ShardedCluster.shared();
    mongo = cluster.fresh("1:/b", "b", "d3");
    migrations = cluster.migrate(mongo.name());
  }

  @AfterAll
  static void drop() {
    migrations.close();
    mongo.close();
  }

  @AfterEach
  void empty() {
    for (Table table : Table.values()) {
      mongo.collection(table.storedName()).deleteMany(new Document());
    }
  }

  @Override
  DocumentStore open() {
    return MongoDocumentStore.open(mongo.uri());
  }

  @Test
  void guardedWritesAreAppliedOnceWhileTheirRangesMove() {
    each(many(40, i -> Write.insert("d" + i).set("n", 0L)));
    int enough = migrations.moves() + 3;
    long round = 0;
    for (; migrations.moves() < enough && round < 20_000; round++) {
      long seen = round;
      each(many(40, i -> Write.update("d" + i).ifField("n", seen).set("n", seen + 1)));
    }

    assertThat(migrations.moves()).isGreaterThanOrEqualTo(enough);
    assertThat(store.query(NODES, IdRange.ALL, 100))
        .hasSize(40)
        .extracting(document -> document.number("_modCount"))
        .containsOnly(round + 1);
  }

  @Test
  void guardsAndTheDeadlineHoldOnEveryShardByRangeAndByHash() {
    try (TestMongo ranged = cluster.fresh("m");
        TestMongo hashed = TestMongo.on(cluster.uri())) {
      cluster.shard(hashed.name(), new Document("_id", "hashed"));
      assertGuardsAndDeadlineHold(ranged);
      assertGuardsAndDeadlineHold(hashed);
    }
  }

  private static void assertGuardsAndDeadlineHold(TestMongo database) {
    try (DocumentStore sharded = MongoDocumentStore.open(database.uri())) {
      List<String> ids = many(26, i -> Character.toString('a' + i));
      long past = sharded.currentTimeMillis() - 1000;
      long future = past + 600_000;
      List<Write> inserts = ids.stream().map(Write::insert).toList();
      List<Write> updates =
          ids.stream().map(id -> Write.update(id).ifField("_modCount", 1L)).toList();
      List<Write> deletes = ids.stream().map(Write::delete).toList();
      for (List<Write> writes : List.of(inserts, updates, deletes)) {
        assertThat(sharded.writeEach(NODES, writes, past).cardinality()).isEqualTo(26);
        assertThat(sharded.writeEach(NODES, writes, future).cardinality()).isZero();
        assertThat(sharded.writeEach(NODES, writes, future).cardinality()).isEqualTo(26);
        if (writes.equals(updates)) {
          assertThat(cluster.storedPerShard(database.name())).doesNotContain(0L);
          assertThat(sharded.query(NODES, IdRange.ALL, 99)).map(d -> d.id()).isEqualTo(ids);
        }
      }
      assertThat(sharded.writeEach(NODES, updates, future).cardinality()).isEqualTo(26);
      assertThat(cluster.storedPerShard(database.name())).containsOnly(0L);
    }
  }

  @Test
  void copiesThatAMigrationLeftBehindAreNeitherReadNorWritten() {
    MongodProcess donor = cluster.shards().get(1).primary();
    try (TestMongo database = cluster.fresh("m");
        DocumentStore sharded = MongoDocumentStore.open(database.uri())) {
      sharded.writeEach(NODES, ON_BOTH.stream().map(Write::insert).toList(), NO_DEADLINE);
      donor.admin("{configureFailPoint: 'suspendRangeDeletion', mode: 'alwaysOn'}");
      try {
        cluster.moveToFirst(database.name(), "x", "zz");
        assertThat(cluster.storedPerShard(database.name())).containsExactly(4L, 2L);

        assertThat(sharded.write(NODES, Write.delete("y"))).isTrue();
        assertThat(sharded.write(NODES, Write.update("y"))).isFalse();
        assertThat(sharded.write(NODES, Write.update("z").ifField("_modCount", 1L))).isTrue();
        assertThat(sharded.write(NODES, Write.update("z").ifField("_modCount", 1L))).isFalse();
        assertThat(sharded.query(NODES, IdRange.ALL, 9))
            .map(d -> d.id())
            .containsExactly("a", "b", "z");
      } finally {
        donor.admin("{configureFailPoint: 'suspendRangeDeletion', mode: 'off'}");
      }
    }
  }

  @Test
  void aMissedMajorityOnOneShardFailsTheBatch() {
    MongodProcess shard = cluster.shards().get(1).primary();
    try (TestMongo database = cluster.fresh("m");
        DocumentStore sharded = MongoDocumentStore.open(database.uri())) {
      shard.admin(
          """
          {configureFailPoint: 'failCommand', mode: 'alwaysOn',
           data: {failCommands: ['update', 'bulkWrite'], failInternalCommands: true,
                  namespace: '%s.nodes', writeConcernError: {code: 64, errmsg: 'no majority'}}}
          """
              .formatted(database.name()));
      try {
        List<Write> inserts = ON_BOTH.stream().map(Write::insert).toList();
        assertThatThrownBy(() -> sharded.writeEach(NODES, inserts, NO_DEADLINE))
            .isInstanceOf(StoreException.class)
            .hasMessageContaining("no majority");
      } finally {
        shard.admin("{configureFailPoint: 'failCommand', mode: 'off'}");
      }
    }
  }

  @Test
  void aWriteThatAShardHoldsUpPastItsDeadlineIsGivenUp() {
    MongodProcess shard = cluster.shards().get(1).primary();
    shard.admin(
        """
        {configureFailPoint: 'failCommand', mode: 'alwaysOn',
         data: {failCommands: ['update', 'bulkWrite'], failInternalCommands: true,
                namespace: '%s.journal', blockConnection: true, blockTimeMS: 3000}}
        """
            .formatted(mongo.name()));
    try {
      long deadline = store.currentTimeMillis() + 1000;
      // On a stalled machine the router already refuses it.
      assertThat(store.writeEach(Table.JOURNAL, List.of(Write.insert("a")), deadline).get(0))
          .isTrue();
    } catch (StoreException e) {
      assertThat(e).hasMessageContaining("MongoDB at").hasMessageNotContaining("upsert");
    } finally {
      shard.admin("{configureFailPoint: 'failCommand', mode: 'off'}");
    }
    assertThat(store.find(Table.JOURNAL, "a")).isNull();
  }

  @Test
  void anotherShardKeyIsRefused() {
    try (TestMongo database = TestMongo.on(cluster.uri())) {
      cluster.shard(database.name(), new Document("_modified", 1));

      assertThatThrownBy(() -> MongoDocumentStore.open(database.uri()))
          .isInstanceOf(BundlorException.class)
          .hasMessageContainingAll("nodes", "_modified", "Reshard it on _id");
    }
  }
}
