package org.bundlor.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.MongoSocketException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.model.Filters;
import java.time.Duration;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.plugins.memory.MemoryNodeStore;
import org.bson.Document;
import org.bundlor.testing.FaultProxy.Fault;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Other tests rely on these tools to notice faults, so the tools are checked too. */
@Tag("mongo")
class SupportTest {
  @AutoClose final TestMongo mongo = TestMongo.fresh();

  @Test
  void oakBundlesAnAssetIntoFourDocuments() {
    var assets = new Assets(1, 5000);
    var model = new MemoryNodeStore();
    OakStores.setRules(model, Assets.RULES);
    assets.populate(model, 1);
    DocumentNodeStore oak = OakStores.openWithRules(mongo.uri(), Assets.RULES);
    assets.populate(oak, 1);
    oak.dispose();

    assertThat(mongo.collection("nodes").countDocuments(Filters.regex("_id", "a000000")))
        .isEqualTo(Assets.BUNDLED_DOCUMENTS);
    DocumentNodeStore reader = OakStores.openReadOnly(mongo.uri());
    try {
      Trees.assertSame(model.getRoot(), reader.getRoot());
      assertThat(Trees.count(reader.getRoot().getChildNode("content"))).isEqualTo(3 + Assets.NODES);
      OakStores.commit(model, root -> assets.add(root, 1));
      OakStores.commit(model, root -> root.child("jcr:system").remove());
      assertThat(Trees.differences(model.getRoot(), reader.getRoot()))
          .containsExactly(Assets.path(1) + " is missing", "/jcr:system should not exist");
    } finally {
      reader.dispose();
    }
  }

  @ParameterizedTest
  @CsvSource({"LOSE_REQUEST, 0", "LOSE_REPLY, 1", "TRUNCATE_REPLY, 1", "DELIVER_LATE, 1"})
  void aFaultBreaksTheConnection(Fault fault, int stored) {
    try (FaultProxy proxy = FaultProxy.to(mongo.uri());
        MongoClient client = MongoClients.create(proxy.uri(mongo.name()) + "&retryWrites=false")) {
      var sprung = proxy.once(WireCommand::isWrite, fault, Duration.ofMillis(50));
      var things = client.getDatabase(mongo.name()).getCollection("things");

      assertThatThrownBy(() -> things.insertOne(new Document()))
          .isInstanceOf(MongoSocketException.class);
      sprung.join();
      assertThat(proxy.record(() -> assertThat(things.countDocuments()).isEqualTo(stored)))
          .extracting(WireCommand::name)
          .containsExactly("aggregate");
    }
  }
}
