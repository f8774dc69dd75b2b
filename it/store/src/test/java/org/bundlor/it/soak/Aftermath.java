package org.bundlor.it.soak;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.model.Updates;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bson.Document;
import org.bson.RawBsonDocument;
import org.bundlor.api.mongo.MongoUri;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.IdRange;
import org.bundlor.impl.embedded.EmbeddedDocumentStore;
import org.bundlor.impl.embedded.FileBlobStores;
import org.bundlor.it.Member;
import org.bundlor.it.Member.Kind;
import org.bundlor.it.Stores;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;

/** What must hold after every fault. */
final class Aftermath {
  private Aftermath() {}

  /**
   * Starts a new member, which recovers the store if need be. Then every acknowledged commit of
   * these runs must be there, no other in part, the check clean, and Oak must read the same.
   */
  static void verify(String location, List<Ledger> ledgers) {
    List<NodeState> expected;
    try (Member member = Member.open(Kind.BUNDLOR, location)) {
      NodeState root = member.root();
      expected = ledgers.stream().map(l -> l.expected(root.getChildNode(l.run()))).toList();
      assertHolds(root, ledgers, expected);
    }
    Stores.assertSound(location);
    try (Member oak = MongoUri.isMeant(location) ? oakOn(location) : oakOnCopyOf(location)) {
      assertHolds(oak.root(), ledgers, expected);
    }
  }

  /** Saves the wait for the lease of a killed member, once the server has run its last commands. */
  static void endLease(TestMongo mongo, int clusterId) {
    var running =
        new Document("currentOp", 1)
            .append("active", true)
            .append(
                "$or",
                List.of(
                    new Document("ns", new Document("$regex", "^" + mongo.name())),
                    new Document("command.nsInfo.ns", new Document("$regex", "^" + mongo.name()))));
    await()
        .atMost(Stores.PATIENCE)
        .pollInterval(Duration.ofMillis(50))
        .until(
            () ->
                mongo
                    .client()
                    .getDatabase("admin")
                    .runCommand(running)
                    .getList("inprog", Object.class),
            List::isEmpty);
    mongo
        .collection(Table.CLUSTER_NODES.storedName())
        .updateOne(
            and(eq("_id", Integer.toString(clusterId)), eq("state", "ACTIVE")),
            Updates.combine(
                Updates.set("leaseEnd", System.currentTimeMillis() - 1000),
                Updates.inc("_modCount", 1L)));
  }

  /** Waits until a running member has recovered a cluster id whose lease has ended, or will. */
  static void awaitRecovery(TestMongo mongo, int clusterId, Member by) {
    var active = and(eq("_id", Integer.toString(clusterId)), eq("state", "ACTIVE"));
    await("recovery")
        .atMost(Stores.PATIENCE)
        .pollInterval(Duration.ofMillis(200))
        .until(
            () -> {
              // In a container this is a scheduled job; Bundlor has a thread for it.
              if (by.store() instanceof DocumentNodeStore oak) {
                oak.getLastRevRecoveryAgent().performRecoveryIfNeeded();
              }
              return mongo.collection(Table.CLUSTER_NODES.storedName()).countDocuments(active) == 0;
            });
  }

  private static void assertHolds(NodeState root, List<Ledger> ledgers, List<NodeState> expected) {
    for (int i = 0; i < ledgers.size(); i++) {
      Trees.assertSame(expected.get(i), root.getChildNode(ledgers.get(i).run()));
    }
  }

  private static Member oakOn(String uri) {
    DocumentNodeStore oak = OakStores.openReadOnly(uri);
    return new Member(oak, oak::dispose);
  }

  /** Oak cannot open the embedded store, so it gets the same bytes in a database. */
  private static Member oakOnCopyOf(String location) {
    Path directory = Path.of(location);
    TestMongo copy = TestMongo.fresh();
    try (DocumentStore store = EmbeddedDocumentStore.openReadOnly(directory)) {
      for (Table table : List.of(Table.NODES, Table.SETTINGS, Table.CLUSTER_NODES)) {
        copy.database()
            .getCollection(table.storedName(), RawBsonDocument.class)
            .insertMany(
                store.query(table, IdRange.ALL, Integer.MAX_VALUE).stream()
                    .map(document -> new RawBsonDocument(document.bytes()))
                    .toList());
      }
      var blobs = FileBlobStores.openExisting(EmbeddedDocumentStore.blobDirectory(directory));
      DocumentNodeStore oak =
          OakStores.open(copy.uri(), b -> b.setReadOnlyMode().setAsyncDelay(0).setBlobStore(blobs));
      return new Member(
          oak,
          () -> {
            try (copy) {
              oak.dispose();
            }
          });
    } catch (RuntimeException e) {
      copy.close();
      throw e;
    }
  }
}
