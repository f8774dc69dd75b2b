package org.bundlor.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.stream.IntStream;
import org.bundlor.api.bundling.BundlingRules;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.it.Member;
import org.bundlor.it.Storage;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("mongo")
class SlowStoreTest {
  private static final int NODES = 4200;
  private static final int WRITES_PER_MILLISECOND = 2;

  @Test
  void anUnorderedCommitMayTakeLongerThanOneDeadline() {
    try (TestMongo mongo = TestMongo.fresh();
        Storage storage = Storage.open(mongo.uri());
        BundlorNodeStore store =
            BundlorNodeStore.open(
                slowAndSharded(storage.documents()),
                storage.blobs(),
                BundlingRules.NONE,
                Member.SETTINGS)) {
      OakStores.commit(store, root -> IntStream.range(0, NODES).forEach(i -> root.child("n" + i)));

      assertThat(store.getRoot().getChildNodeCount(Long.MAX_VALUE)).isEqualTo(NODES);
    }
  }

  /** Takes the time that the writes would need off their deadline, so that nobody has to wait. */
  private static DocumentStore slowAndSharded(DocumentStore store) {
    return (DocumentStore)
        Proxy.newProxyInstance(
            SlowStoreTest.class.getClassLoader(),
            new Class<?>[] {DocumentStore.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("writeEach")) {
                int millis = ((List<?>) arguments[1]).size() / WRITES_PER_MILLISECOND;
                arguments[2] = (long) arguments[2] - millis;
              }
              return method.getName().equals("topology")
                  ? DocumentStore.Topology.SHARDED
                  : method.invoke(store, arguments);
            });
  }
}
