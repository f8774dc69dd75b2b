package org.bundlor.benchmarks;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.util.List;
import org.bson.Document;

/** How many documents and index keys some servers have examined since they started. */
record Examined(long documents, long keys) {
  static Examined on(List<String> servers) {
    long documents = 0;
    long keys = 0;
    for (String server : servers) {
      try (MongoClient client = MongoClients.create(server)) {
        Document counters =
            client
                .getDatabase("admin")
                .runCommand(new Document("serverStatus", 1))
                .getEmbedded(List.of("metrics", "queryExecutor"), Document.class);
        documents += counters.getLong("scannedObjects");
        keys += counters.getLong("scanned");
      }
    }
    return new Examined(documents, keys);
  }
}
