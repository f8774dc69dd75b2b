package org.bundlor.mongo;

import static com.mongodb.client.model.Indexes.ascending;

import com.mongodb.MongoCommandException;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.IndexModel;
import com.mongodb.client.model.IndexOptions;
import java.util.List;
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
