package org.bundlor.it.gc;

import org.junit.jupiter.api.Tag;

@Tag("mongo")
class MongoRevisionsTest extends RevisionsContract {
  @Override
  Site open() {
    return Site.mongo();
  }
}
