package org.bundlor.it.contract;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedModelTest extends ModelContract {
  @TempDir Path directory;

  @Override
  Backend newBackend() {
    return Backend.embedded(directory);
  }
}
