package org.bundlor.it.contract;

import org.junit.jupiter.api.Tag;

@Tag("mongo")
class MongoNodeStoreTest extends NodeStoreContract {
  @Override
  Backend newBackend() {
    return Backend.mongo();
  }
}
