package org.bundlor.it.export;

import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;

/** Assets that Oak wrote, a checkpoint of them, and what an export of it should hold. */
record OakWrittenStore(TestMongo mongo, String checkpoint, Expected expected)
    implements AutoCloseable {
  static final int ASSETS = 600;

  /** In one commit, so that thousands of documents share their {@code _modified}. */
  static OakWrittenStore in(TestMongo mongo) {
    DocumentNodeStore oak = OakStores.openWithRules(mongo.uri(), Assets.RULES);
    try {
      new Assets(1).populate(oak, 0, ASSETS, ASSETS);
      return new OakWrittenStore(mongo, oak.checkpoint(Exports.DAY), Expected.of(oak.getRoot()));
    } finally {
      oak.dispose();
    }
  }

  @Override
  public void close() {
    mongo.close();
  }
}
