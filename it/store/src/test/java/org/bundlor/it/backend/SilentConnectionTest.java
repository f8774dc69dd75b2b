package org.bundlor.it.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.StoreException;
import org.bundlor.api.store.Table;
import org.bundlor.format.Write;
import org.bundlor.mongo.MongoDocumentStore;
import org.bundlor.testing.FaultProxy;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("mongo")
class SilentConnectionTest {
  private static final Duration PAST_THE_TIMEOUT = Duration.ofSeconds(4);

  @AutoClose final TestMongo mongo = TestMongo.fresh();
  @AutoClose final FaultProxy proxy = FaultProxy.to(TestMongo.serverUri());

  @Test
  void aWriteWithoutAReplyFailsButAScanMayTakeLong() {
    String uri = proxy.uri(mongo.name());
    try (DocumentStore store =
        MongoDocumentStore.open(uri + (uri.contains("?") ? "&" : "?") + "socketTimeoutMS=2500")) {
      store.write(Table.NODES, Write.insert("1:/a"));

      var unused =
          proxy.once(
              c -> c.name().equals("bulkWrite") || c.name().equals("update"),
              FaultProxy.Fault.DELAY_REPLY,
              PAST_THE_TIMEOUT);
      assertThatThrownBy(() -> store.write(Table.NODES, Write.update("1:/a")))
          .isInstanceOf(StoreException.class);

      var delayed =
          proxy.once(c -> c.name().equals("find"), FaultProxy.Fault.DELAY_REPLY, PAST_THE_TIMEOUT);
      try (DocumentStore.Scan scan = store.scan(Table.NODES, List.of())) {
        assertThat(scan.next().id()).isEqualTo("1:/a");
      }
      assertThat(delayed).isDone();
    }
  }
}
