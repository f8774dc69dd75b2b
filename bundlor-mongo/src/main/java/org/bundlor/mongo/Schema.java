package org.bundlor.mongo;

import static com.mongodb.client.model.Indexes.ascending;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.IndexModel;
import com.mongodb.client.model.IndexOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bundlor.api.BundlorException;
import org.bundlor.api.store.Table;

/** The collections and indexes of a new repository. Oak adds indexes only while it has no node. */
final class Schema {
  private static final int NAMESPACE_EXISTS = 48;

  private Schema() {}

  static void create(Connection connection) {
    var deletedOnly = new IndexOptions().partialFilterExpression(Filters.eq("_deletedOnce", true));
    var sparse = new IndexOptions().sparse(true);
    List<IndexModel> nodeIndexes =
        List.of(
            new IndexModel(ascending("_modified", "_id")),
            new IndexModel(ascending("_bin"), sparse),
            new IndexModel(ascending("_deletedOnce", "_modified"), deletedOnly),
            new IndexModel(ascending("_sdType", "_sdMaxRevTime"), sparse));
    connection.call(
        () -> {
          createBlobs(connection);
          connection.collection(Table.JOURNAL).createIndex(ascending("_modified"));
          return connection.collection(Table.NODES).createIndexes(nodeIndexes);
        });
  }

  /** Under another shard key, two shards could each accept a document with the same id. */
  static void checkShardKeys(Connection connection) {
    List<String> names =
        Stream.concat(
                Stream.of(Table.values()).map(Table::storedName),
                Stream.of(MongoBlobStore.COLLECTION))
            .map(name -> connection.database().getName() + "." + name)
            .toList();
    for (BsonDocument sharded : connection.call(() -> shardedAmong(connection, names))) {
      BsonDocument key = sharded.getDocument("key");
      if (!key.keySet().equals(Set.of("_id"))) {
        throw new BundlorException(
            "The collection %s is sharded on %s, so its ids need not be unique. Reshard it on _id."
                .formatted(sharded.getString("_id").getValue(), key.toJson()));
      }
    }
  }

  private static List<BsonDocument> shardedAmong(Connection connection, List<String> names) {
    try {
      return connection
          .database("config")
          .getCollection("collections", BsonDocument.class)
          .find(Filters.in("_id", names))
          .into(new ArrayList<>());
    } catch (MongoException e) {
      if (e.getCode() != Connection.UNAUTHORIZED) {
        throw e;
      }
      // The role readWrite is all that the store needs, and it does not show shard keys.
      return List.of();
    }
  }

  /** Oak's read-only tools refuse a database without it, even if binaries are kept elsewhere. */
  private static void createBlobs(Connection connection) {
    try {
      connection.database().createCollection(MongoBlobStore.COLLECTION);
    } catch (MongoCommandException e) {
      if (e.getCode() != NAMESPACE_EXISTS) {
        throw e;
      }
    }
  }
}
