package org.bundlor.it.backend;

import org.bundlor.testing.MongodProcess;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

/** The commands for servers before MongoDB 8, on a server that refuses the newer one. */
class MongoWithoutBulkWriteTest extends MongoDocumentStoreTest {
  @AutoClose static MongodProcess server;

  @BeforeAll
  static void startServer() {
    server = MongodProcess.standalone();
    server.admin(
        """
        {configureFailPoint: 'failCommand', mode: 'alwaysOn',
         data: {failCommands: ['bulkWrite'], errorCode: 115}}
        """);
  }

  @Override
  String serverUri() {
    return server.uri();
  }
}
