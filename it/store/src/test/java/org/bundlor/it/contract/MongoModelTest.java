package org.bundlor.it.contract;

import org.junit.jupiter.api.Tag;

@Tag("mongo")
class MongoModelTest extends ModelContract {
  @Override
  Backend newBackend() {
    return Backend.mongo();
  }
}
