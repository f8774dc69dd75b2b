package org.bundlor.it.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.bundlor.api.store.Table.NODES;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import java.util.List;
import org.bson.BsonDocument;
import org.bundlor.api.BundlorException;
import org.bundlor.api.store.StoreException;
import org.bundlor.format.Write;
import org.bundlor.mongo.MongoDocumentStore;
import org.bundlor.testing.FaultProxy;
import org.bundlor.testing.MongodProcess;
import org.bundlor.testing.ReplicaSet;
import org.bundlor.testing.WireCommand;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

@Tag("mongo")
class MongoConnectionTest {
  @AutoClose static MongodProcess server;

  @BeforeAll
  static void startServer() {
    server = MongodProcess.withAuth();
    server.createUser("oak", "reader", "s3cret", "read");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mongodb://reader:s3cret@NOBODY/oak                    | Cannot reach MongoDB at
          mongodb://reader:s3cret-not@SERVER/oak                | refused the login
          mongodb://reader:s3cret@SERVER/other?authSource=oak   | denied access
          mongodb://SERVER/oak                                  | denied access
          mongodb://reader:s3cret@SERVER                        | names no database
          mongodb://reader:s3cret/@SERVER/oak                   | percent-encode
          mongodb://reader:s3cret@SERVER/o.k                    | cannot be used
          mongodb://reader:s3cret@SERVER/oak?maxPoolSize=many   | cannot be used
          mongodb://reader:s3cret@SERVER/oak?w=0                | Remove w=0
          """)
  void aFailureToOpenNamesItsCauseAndNeverThePassword(String template, String message) {
    String uri =
        template
            .replace("SERVER", server.address())
            .replace("NOBODY", "127.0.0.1:" + MongodProcess.freePort());
    var log = new ListAppender<ILoggingEvent>();
    Throwable failure = logging(log, () -> MongoDocumentStore.open(uri).close());

    assertThat(failure).isInstanceOf(BundlorException.class).hasMessageContaining(message);
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      assertThat(cause.toString()).doesNotContain("s3cret");
    }
    for (ILoggingEvent event : List.copyOf(log.list)) {
      assertThat(event.getFormattedMessage()).doesNotContain("s3cret");
      assertThat(ThrowableProxyUtil.asString(event.getThrowableProxy())).doesNotContain("s3cret");
    }
  }

  @Test
  void theReadRoleIsEnoughToRead() {
    try (var store =
        MongoDocumentStore.open("mongodb://reader:s3cret@" + server.address() + "/oak")) {
      assertThat(store.location()).isEqualTo("mongodb://" + server.address() + "/oak");
      assertThat(store.find(NODES, "0:/")).isNull();
      assertThatThrownBy(() -> store.write(NODES, Write.insert("0:/")))
          .hasMessageContaining("readWrite");
    }
  }

  @Test
  void aReplicaSetIsWrittenWithMajorityAndAMissedMajorityIsAFailure() {
    try (ReplicaSet set = MongodProcess.replicaSet(1);
        FaultProxy proxy = FaultProxy.to(set.uri());
        var store = MongoDocumentStore.open(proxy.uri("oak") + "&readConcernLevel=majority")) {
      List<WireCommand> commands =
          proxy.record(
              () -> {
                store.write(NODES, Write.insert("a"));
                store.find(NODES, "a");
              });
      assertThat(commands.get(0).body().get("writeConcern"))
          .isEqualTo(BsonDocument.parse("{w: 'majority'}"));
      assertThat(commands.get(1).body().get("readConcern"))
          .isEqualTo(BsonDocument.parse("{level: 'local'}"));

      set.primary()
          .admin(
              """
              {configureFailPoint: 'failCommand', mode: 'alwaysOn',
               data: {failCommands: ['bulkWrite', 'update', 'delete'],
                      writeConcernError: {code: 64, errmsg: 'no majority'}}}
              """);
      for (Write write : List.of(Write.insert("b"), Write.insert("a"), Write.delete("a"))) {
        assertThatThrownBy(() -> store.write(NODES, write))
            .isInstanceOf(StoreException.class)
            .hasMessageContaining("no majority");
      }
    }
  }

  private static Throwable logging(ListAppender<ILoggingEvent> log, Runnable action) {
    var root = (Logger) LoggerFactory.getLogger("org");
    log.start();
    root.addAppender(log);
    root.setAdditive(false);
    root.setLevel(Level.DEBUG);
    try {
      return catchThrowable(action::run);
    } finally {
      root.setLevel(null);
      root.setAdditive(true);
      root.detachAppender(log);
    }
  }
}
