package org.bundlor.it.oak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.bundlor.api.BundlorException;
import org.bundlor.api.bundling.BundlingRules;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.bundlor.it.Member;
import org.bundlor.it.Member.Kind;
import org.bundlor.it.Storage;
import org.bundlor.it.Stores;
import org.bundlor.testing.FaultProxy;
import org.bundlor.testing.MongodProcess;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.WireCommand;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** When a store must not start, must not write, or must stop. */
@Tag("mongo")
class OpeningCasesTest {
  @AutoClose final TestMongo mongo = TestMongo.fresh();

  @Test
  void aReaderWritesNothingAndNeedsOnlyTheReadRole() {
    try (MongodProcess server = MongodProcess.withAuth();
        TestMongo database = TestMongo.on(server.uri());
        FaultProxy proxy = FaultProxy.to(server.uri())) {
      String expired;
      try (Member writer = Member.open(Kind.OAK, database.uri())) {
        writer.commit(root -> root.child("a"));
        expired = writer.store().checkpoint(1);
      }
      server.createUser(database.name(), "reader", "reader", "read");
      String uri = proxy.uri(database.name()).replace("://", "://reader:reader@");
      String before = database.fingerprint();

      Runnable read =
          () -> {
            try (Storage storage = Storage.open(uri);
                BundlorNodeStore reader = openReadOnly(storage)) {
              assertThat(reader.getRoot().hasChildNode("a")).isTrue();
              assertThat(reader.checkpoints()).isEmpty();
              assertThat(reader.retrieve(expired).hasChildNode("a")).isTrue();
            }
          };
      assertThat(proxy.record(read)).isNotEmpty().noneMatch(WireCommand::isWrite);
      assertThat(database.fingerprint()).isEqualTo(before);
    }
  }

  @Test
  void readingAnEmptyDatabaseFailsClearlyAndCreatesNothing() {
    try (Storage storage = Storage.open(mongo.uri())) {
      assertThatThrownBy(() -> openReadOnly(storage))
          .isInstanceOf(BundlorException.class)
          .hasMessageContainingAll("no repository", mongo.name());
    }
    assertThat(mongo.database().listCollectionNames()).isEmpty();
  }

  @Test
  void aMemberCutOffForLongerThanItsLeaseStopsAndTellsTheApplication() {
    var told = new CompletableFuture<BundlorException>();
    StoreSettings settings =
        Member.SETTINGS.withLease(Duration.ofSeconds(9)).withOnLeaseLost(told::complete);
    try (FaultProxy proxy = FaultProxy.to(mongo.uri());
        Member member =
            Member.bundlor(proxy.uri(mongo.name()) + "&serverSelectionTimeoutMS=10000", settings)) {
      NodeBuilder late = member.root().builder();
      late.child("late");
      proxy.block();

      assertThat(told).succeedsWithin(Stores.PATIENCE);
      proxy.restore();
      assertThat(told.join()).hasMessageContaining("could not renew its lease");
      assertThatThrownBy(member::root).hasMessageContaining("could not renew its lease");
      assertThatThrownBy(() -> member.merge(late))
          .isInstanceOf(CommitFailedException.class)
          .hasMessageContaining("could not renew its lease");
    }
    assertThat(mongo.collection("nodes").countDocuments()).isEqualTo(1);
  }

  @Test
  void aClockThatIsAMinuteOffStopsTheStartBeforeAnyWrite() {
    try (Storage storage = Storage.open(mongo.uri())) {
      var ahead =
          (DocumentStore)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {DocumentStore.class},
                  (proxy, method, arguments) ->
                      method.getName().equals("currentTimeMillis")
                          ? storage.documents().currentTimeMillis() + 60_000
                          : method.invoke(storage.documents(), arguments));

      assertThatThrownBy(
              () ->
                  BundlorNodeStore.open(
                      ahead, storage.blobs(), BundlingRules.NONE, Member.SETTINGS))
          .isInstanceOf(BundlorException.class)
          .hasMessageFindingMatch("host's clock says 2\\S+Z, but that of mongodb:\\S+ says 2\\S+Z");
    }
    assertThat(mongo.database().listCollectionNames()).isEmpty();
  }

  private static BundlorNodeStore openReadOnly(Storage storage) {
    return BundlorNodeStore.openReadOnly(storage.documents(), storage.blobs(), Member.SETTINGS);
  }
}
