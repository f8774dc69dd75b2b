package org.bundlor.it.suites;

import java.nio.file.Path;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.bundlor.api.bundling.RuleSet;
import org.bundlor.impl.embedded.EmbeddedDocumentStore;
import org.bundlor.impl.embedded.FileBlobStores;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedSuitesTest extends Suites {
  @TempDir Path home;

  @Override
  OpenStore open(RuleSet rules) {
    Path directory = home.resolve(UUID.randomUUID().toString());
    EmbeddedDocumentStore documents = EmbeddedDocumentStore.open(directory);
    return new OpenStore(
        documents, FileBlobStores.open(EmbeddedDocumentStore.blobDirectory(directory)), rules) {
      @Override
      public void close() {
        super.close();
        documents.close();
        FileUtils.deleteQuietly(directory.toFile());
      }
    };
  }
}
