package org.bundlor.it.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.bundlor.it.export.Exports.request;

import com.mongodb.client.MongoDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.bson.Document;
import org.bundlor.api.export.ExportResult;
import org.bundlor.api.export.Plan;
import org.bundlor.api.mongo.MongoUri;
import org.bundlor.download.MongoDownloader;
import org.bundlor.download.MongoDownloader.Patience;
import org.bundlor.testing.Assets;
import org.bundlor.testing.MongodProcess;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.ReplicaSet;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("mongo")
class ReplicaSetTest {
  static ReplicaSet set;
  static OakWrittenStore repository;

  @AutoClose Exports exports;
  @TempDir Path out;

  @BeforeAll
  static void start() {
    set = MongodProcess.replicaSet(3);
    repository = OakWrittenStore.in(TestMongo.on(set.uri()));
  }

  @AfterAll
  static void stop() {
    repository.mongo().client().close();
    set.close();
  }

  @BeforeEach
  void connect() {
    set.awaitHealthy();
    exports = new Exports(repository.mongo().uri());
  }

  @Test
  void thePrimaryIsSpared() {
    // Profiling is not replicated, so this records the primary alone.
    MongoDatabase database = repository.mongo().database();
    database.runCommand(new Document("profile", 2));
    ExportResult result = exports.run(request(out, repository.checkpoint()));
    database.runCommand(new Document("profile", 0));
    repository.expected().assertIn(out);
    int fromPrimary = 0;
    for (Document operation : database.getCollection("system.profile").find()) {
      fromPrimary += operation.getInteger("nreturned", 0);
    }
    assertThat(fromPrimary).isBetween(1, (int) result.documents() / 20);
  }

  @Test
  void anElectionAndTheLossOfSecondariesCostNoNode() {
    Runnable upheaval =
        () -> {
          List<MongodProcess> secondaries = set.secondaries();
          set.stepDown();
          secondaries.forEach(MongodProcess::restart);
          set.awaitHealthy();
        };
    Watcher watcher = Watcher.afterBatch(2, upheaval);
    exports.run(request(out, repository.checkpoint()).withPlan(Plan.MODIFIED), watcher);
    repository.expected().assertIn(out);
    assertThat(watcher.notes).anyMatch(note -> note.contains("trying again"));
  }

  @Test
  void anElectionWhileReadingFromThePrimaryCostsNoNode() {
    String uri = repository.mongo().uri() + "&readPreference=primary";
    exports.downloader = new MongoDownloader(MongoUri.parse(uri));
    exports.run(request(out, null), Watcher.afterBatch(2, set::stepDown));
    repository.expected().assertIn(out);
    assertThat(exports.checkpoints.list()).hasSize(1);
  }

  @Test
  void aSecondaryThatLacksTheCheckpointGivesNoShortExport() {
    String uri = TestMongo.withDatabase(set.uri(), "lagging");
    DocumentNodeStore oak = OakStores.openWithRules(uri, Assets.RULES);
    MongodProcess behind = set.secondaries().get(0);
    MongodProcess other = set.secondaries().get(1);
    // The other must not be fetching from the one that stops, or no write would reach a majority.
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .until(() -> other.admin("{replSetSyncFrom: '" + set.primary().address() + "'}") != null);
    behind.admin("{configureFailPoint: 'stopReplProducer', mode: 'alwaysOn'}");
    try (Exports lagging = new Exports(uri)) {
      new Assets(2).populate(oak, 300);
      String checkpoint = oak.checkpoint(Exports.DAY);
      // Secondaries are picked at random, and the export makes dozens of reads.
      lagging.downloader =
          new MongoDownloader(
              MongoUri.parse(uri + "&localThresholdMS=60000"),
              new Patience(Duration.ofMinutes(2), Duration.ofSeconds(1)));
      Watcher watcher = Watcher.passive();
      lagging.run(request(out, checkpoint), watcher);
      Expected.of(oak.getRoot()).assertIn(out);
      assertThat(watcher.notes).anyMatch(note -> note.contains("A secondary is behind"));
    } finally {
      behind.admin("{configureFailPoint: 'stopReplProducer', mode: 'off'}");
      oak.dispose();
    }
  }

  @Test
  void aSetOfOneMemberIsUsed() {
    try (ReplicaSet single = MongodProcess.replicaSet(1);
        OakWrittenStore small = OakWrittenStore.in(TestMongo.on(single.uri()));
        Exports alone = new Exports(small.mongo().uri())) {
      alone.run(request(out, null));
      small.expected().assertIn(out);
    }
  }
}
