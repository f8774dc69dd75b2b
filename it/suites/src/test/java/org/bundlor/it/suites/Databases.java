package org.bundlor.it.suites;

import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import org.bson.BsonDocument;
import org.bundlor.api.store.Table;
import org.bundlor.mongo.MongoDocumentStore;
import org.bundlor.testing.TestMongo;

/** Lends empty databases. Emptying a used one costs far less than new collections and indexes. */
final class Databases implements AutoCloseable {
  record Database(TestMongo mongo, MongoDocumentStore documents) {}

  private final String serverUri = TestMongo.serverUri();
  private final List<Database> all = new CopyOnWriteArrayList<>();
  private final Deque<Database> idle = new ConcurrentLinkedDeque<>();

  Database borrow() {
    Database database = idle.poll();
    if (database == null) {
      TestMongo mongo = TestMongo.on(serverUri);
      database = new Database(mongo, MongoDocumentStore.open(mongo.uri()));
      all.add(database);
    }
    return database;
  }

  /** Binaries stay: they are found by their content's hash, so no other test can come upon them. */
  void giveBack(Database database) {
    for (Table table : Table.values()) {
      database.mongo().collection(table.storedName()).deleteMany(new BsonDocument());
    }
    idle.push(database);
  }

  @Override
  public void close() {
    for (Database database : all) {
      database.documents().close();
      database.mongo().close();
    }
  }
}
