package org.bundlor.benchmarks;

import com.mongodb.ConnectionString;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.model.Sorts;
import org.bson.RawBsonDocument;

/** The floor: the driver reads every document of the database at {@code URI} by id, and no more. */
public final class BareScan {
  private BareScan() {}

  public static void main(String[] args) {
    var uri = new ConnectionString(args[0]);
    long bytes = 0;
    try (MongoClient client = MongoClients.create(uri)) {
      var nodes =
          client.getDatabase(uri.getDatabase()).getCollection("nodes", RawBsonDocument.class);
      for (RawBsonDocument document : nodes.find().sort(Sorts.ascending("_id"))) {
        bytes += document.getByteBuffer().remaining();
      }
    }
    System.out.println(bytes);
  }
}
