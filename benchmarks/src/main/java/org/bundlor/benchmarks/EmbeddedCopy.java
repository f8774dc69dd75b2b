package org.bundlor.benchmarks;

import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Sorts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.bson.Document;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Write;
import org.bundlor.impl.embedded.EmbeddedDocumentStore;

/** The documents that Oak wrote to MongoDB, in an embedded store. */
final class EmbeddedCopy {
  private static final int BATCH = 2000;

  private EmbeddedCopy() {}

  /** Makes the copy unless an earlier run has. */
  static Path of(MongoDatabase database, Path directory) throws IOException {
    if (Files.exists(directory)) {
      return directory;
    }
    Path draft = directory.resolveSibling("unfinished-copy");
    FileUtils.deleteDirectory(draft.toFile());
    try (DocumentStore store = EmbeddedDocumentStore.open(draft)) {
      for (Table table : Table.values()) {
        List<Write> batch = new ArrayList<>();
        for (Document document :
            database.getCollection(table.storedName()).find().sort(Sorts.ascending("_id"))) {
          batch.add(insertion(document));
          if (batch.size() == BATCH) {
            store.writeEach(table, batch, DocumentStore.NO_DEADLINE);
            batch = new ArrayList<>();
          }
        }
        store.writeEach(table, batch, DocumentStore.NO_DEADLINE);
      }
    }
    return Files.move(draft, directory);
  }

  private static Write insertion(Document document) {
    Write write = Write.insert(document.getString("_id"));
    document.forEach(
        (field, value) -> {
          if (value instanceof Document map) {
            map.forEach((key, text) -> write.setEntry(field, key, (String) text));
          } else if (!field.equals("_id") && !field.equals("_modCount")) {
            write.set(field, value);
          }
        });
    return write;
  }
}
