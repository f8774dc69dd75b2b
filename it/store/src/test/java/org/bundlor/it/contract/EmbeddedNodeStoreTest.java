package org.bundlor.it.contract;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedNodeStoreTest extends NodeStoreContract {
  @TempDir Path directory;

  @Override
  Backend newBackend() {
    return Backend.embedded(directory);
  }
}
