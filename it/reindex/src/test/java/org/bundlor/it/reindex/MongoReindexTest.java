package org.bundlor.it.reindex;

import java.nio.file.Path;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

@Tag("mongo")
class MongoReindexTest extends ReindexContract {
  @AutoClose private final TestMongo mongo = TestMongo.fresh();

  @Override
  Site open(Path folder) {
    return Site.mongo(folder, mongo.uri());
  }
}
