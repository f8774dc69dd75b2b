package org.bundlor.it.suites;

import org.bundlor.api.bundling.RuleSet;
import org.bundlor.it.suites.Databases.Database;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

@Tag("mongo")
class MongoSuitesTest extends Suites {
  @AutoClose private final Databases databases = new Databases();

  @Override
  OpenStore open(RuleSet rules) {
    Database database = databases.borrow();
    return new OpenStore(database.documents(), database.documents().blobStore(), rules) {
      @Override
      public void close() {
        super.close();
        databases.giveBack(database);
      }
    };
  }
}
