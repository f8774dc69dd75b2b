package org.bundlor.benchmarks;

import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.InsertManyOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.bson.Document;
import org.bson.RawBsonDocument;

/** Copies databases. */
public final class Databases {
  private Databases() {}

  public static void copy(MongoDatabase from, MongoDatabase to) {
    copy(from, to, List.of());
  }

  /** Replaces {@code to} by a copy whose {@code nodes} have passed these aggregation stages. */
  public static void copy(MongoDatabase from, MongoDatabase to, List<Document> nodeStages) {
    to.drop();
    for (String name : from.listCollectionNames()) {
      List<Document> stages = new ArrayList<>(name.equals("nodes") ? nodeStages : List.of());
      stages.add(new Document("$out", new Document("db", to.getName()).append("coll", name)));
      from.getCollection(name).aggregate(stages).toCollection();
      copyIndexes(from, to, name);
    }
  }

  /** Copies into an empty database on another server, through this process. */
  static void transfer(MongoDatabase from, MongoDatabase to) {
    var unordered = new InsertManyOptions().ordered(false);
    for (String name : from.listCollectionNames()) {
      var target = to.getCollection(name, RawBsonDocument.class);
      try (var documents = from.getCollection(name, RawBsonDocument.class).find().cursor()) {
        while (documents.hasNext()) {
          target.insertMany(
              Stream.generate(documents::next).limit(documents.available()).toList(), unordered);
        }
      }
      copyIndexes(from, to, name);
    }
  }

  private static void copyIndexes(MongoDatabase from, MongoDatabase to, String name) {
    List<Document> indexes = from.getCollection(name).listIndexes().into(new ArrayList<>());
    to.runCommand(new Document("createIndexes", name).append("indexes", indexes));
  }
}
