package org.bundlor.testing;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import java.util.UUID;
import org.bson.BsonDocument;

/**
 * A database of one test's own, dropped on close. As a field: {@code @AutoClose TestMongo mongo =
 * TestMongo.fresh();}. Tests that use it carry the tag {@code mongo}.
 */
public final class TestMongo implements AutoCloseable {
  private final String serverUri;
  private final String name = "test_" + UUID.randomUUID().toString().replace("-", "");
  private final MongoClient client;

  private TestMongo(String serverUri) {
    this.serverUri = serverUri;
    client = MongoClients.create(serverUri);
  }

  /** A new database on the server that {@code BUNDLOR_TEST_MONGO} names. */
  public static TestMongo fresh() {
    return on(serverUri());
  }

  /** A new database on the given server. */
  public static TestMongo on(String serverUri) {
    return new TestMongo(serverUri);
  }

  /** The address of the server that all tests share. Never stop it or set fail points on it. */
  public static String serverUri() {
    return requiredVariable("BUNDLOR_TEST_MONGO");
  }

  static String requiredVariable(String name) {
    String value = System.getenv(name);
    if (value == null || value.isBlank()) {
      throw new IllegalStateException(
          "This test needs MongoDB, but %s is not set. Run it through scripts/test."
              .formatted(name));
    }
    return value;
  }

  /** Puts a database name into a server's connection string, keeping its options. */
  public static String withDatabase(String serverUri, String database) {
    return serverUri.replaceFirst("^(mongodb://[^/?]+)[^?]*", "$1/" + database);
  }

  /** The connection string of this database. */
  public String uri() {
    return withDatabase(serverUri, name);
  }

  public String name() {
    return name;
  }

  public MongoClient client() {
    return client;
  }

  public MongoDatabase database() {
    return client.getDatabase(name);
  }

  public MongoCollection<BsonDocument> collection(String collection) {
    return database().getCollection(collection, BsonDocument.class);
  }

  /** Changes whenever a document, a collection or an index of this database does. */
  public String fingerprint() {
    var fingerprint = new StringBuilder();
    var hashes = database().runCommand(BsonDocument.parse("{dbHash: 1}"), BsonDocument.class);
    hashes
        .getDocument("collections")
        .forEach(
            (collection, hash) -> {
              fingerprint.append(collection).append('=').append(hash.asString().getValue());
              collection(collection)
                  .listIndexes()
                  .forEach(index -> fingerprint.append(' ').append(index.getString("name")));
              fingerprint.append('\n');
            });
    return fingerprint.toString();
  }

  @Override
  public void close() {
    try (client) {
      database().drop();
    }
  }
}
