package org.bundlor.it.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bundlor.api.store.Table.NODES;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.bson.Document;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.StoreException;
import org.bundlor.format.IdRange;
import org.bundlor.format.Write;
import org.bundlor.mongo.MongoDocumentStore;
import org.bundlor.testing.FaultProxy;
import org.bundlor.testing.FaultProxy.Fault;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.WireCommand;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("mongo")
class MongoDocumentStoreTest extends DocumentStoreContract {
  @AutoClose final TestMongo mongo = TestMongo.on(serverUri());
  @AutoClose final FaultProxy proxy = FaultProxy.to(mongo.uri());

  String serverUri() {
    return TestMongo.serverUri();
  }

  @Override
  DocumentStore open() {
    return MongoDocumentStore.open(proxy.uri(mongo.name()));
  }

  @Test
  void openingAndReadingCreateNothing() {
    store.find(NODES, "0:/");
    store.query(NODES, IdRange.ALL, 1);
    store.currentTimeMillis();

    assertThat(scan()).isEmpty();
    assertThat(mongo.database().listCollectionNames()).isEmpty();
  }

  @Test
  void aMixedBatchAndEachReadTakeOneRoundTrip() {
    inOrder(Write.insert("a"));
    List<Write> batch =
        many(600, i -> i % 2 == 0 ? Write.insert("d" + i) : Write.update("a").max("n", i));
    List<String> ids = many(300, i -> "d" + 2 * i);
    long deadline = System.currentTimeMillis() + 600_000;

    assertThat(proxy.record(() -> store.writeInOrder(NODES, batch, deadline))).hasSize(1);
    assertThat(proxy.record(() -> assertThat(store.find(NODES, ids)).hasSize(300))).hasSize(1);
    assertThat(proxy.record(() -> store.query(NODES, IdRange.ALL, 200))).hasSize(1);
  }

  @Test
  void manyRefusalsTakeTwoRoundTripsInEachOfTwoLanes() {
    List<Write> inserts = many(500, i -> Write.insert("d" + i));
    inOrder(inserts.subList(0, 400));

    assertThat(proxy.record(() -> store.writeEach(NODES, inserts, DocumentStore.NO_DEADLINE)))
        .hasSizeLessThanOrEqualTo(4);
    assertThat(scan()).hasSize(500);
  }

  @Test
  void theDeadlineFencesALaterCommandOfALongBatch() {
    inOrder(Write.insert("first"));
    String fiveMebibytes = "x".repeat(5 * 1024 * 1024);
    List<Write> batch = many(2, i -> Write.insert("d" + i).set("x", fiveMebibytes));
    proxy.once(WireCommand::isWrite, Fault.DELAY_REPLY, Duration.ofMillis(2100));

    // On a stalled machine even the first command may be late.
    assertThat(store.writeInOrder(NODES, batch, store.currentTimeMillis() + 2000)).isLessThan(2);
    assertThat(store.find(NODES, "d1")).isNull();
  }

  @Test
  void aLostReplyIsReportedAndTheWriteIsNotRepeated() {
    inOrder(Write.insert("a"));
    proxy.once(WireCommand::isWrite, Fault.LOSE_REPLY);

    assertThatThrownBy(() -> inOrder(Write.update("a"))).isInstanceOf(StoreException.class);
    assertThat(store.find(NODES, "a").number("_modCount")).isEqualTo(2);
  }

  @Test
  void prepareCreatesOaksIndexes() {
    store.prepare();
    store.prepare();
    try (TestMongo oaks = TestMongo.fresh()) {
      OakStores.open(oaks.uri()).dispose();
      for (String collection : List.of("nodes", "journal", "blobs")) {
        assertThat(indexes(mongo, collection))
            .containsExactlyInAnyOrderElementsOf(indexes(oaks, collection));
      }
    }
  }

  @Test
  void prepareLeavesAStoreWithNodesAlone() {
    inOrder(Write.insert("0:/"));
    String before = mongo.fingerprint();
    store.prepare();

    assertThat(mongo.fingerprint()).isEqualTo(before);
  }

  private static List<Document> indexes(TestMongo database, String collection) {
    return database
        .collection(collection)
        .listIndexes()
        .map(
            index -> {
              index.entrySet().removeIf(option -> option.getValue().equals(false));
              return index;
            })
        .into(new ArrayList<>());
  }
}
