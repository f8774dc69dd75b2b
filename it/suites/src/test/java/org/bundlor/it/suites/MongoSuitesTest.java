package org.bundlor.it.suites;

import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.bundlor.api.bundling.RuleSet;
import org.bundlor.it.suites.Databases.Database;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Trees;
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
      void assertStored() {
        super.assertStored();
        DocumentNodeStore oak = OakStores.openReadOnly(database.mongo().uri());
        try {
          Trees.assertSame(nodeStore().getRoot(), oak.getRoot());
        } finally {
          oak.dispose();
        }
      }

      @Override
      public void close() {
        super.close();
        databases.giveBack(database);
      }
    };
  }
}
