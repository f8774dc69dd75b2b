package org.bundlor.it.reindex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.bundlor.it.reindex.Answers.filesWith;
import static org.bundlor.it.reindex.Repositories.runOakLane;
import static org.bundlor.it.reindex.Repositories.writeFile;

import com.mongodb.client.model.Filters;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.bundlor.api.Progress;
import org.bundlor.format.Fields;
import org.bundlor.format.JournalEntry;
import org.bundlor.impl.rebundle.RebundleReport;
import org.bundlor.impl.rebundle.Rebundler;
import org.bundlor.lucene.FileIndex;
import org.bundlor.lucene.StandaloneLanes;
import org.bundlor.rules.LayeredRules;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rebundling files that Oak has written unbundled, and has indexed on its lane. */
@Tag("mongo")
class RebundledLanesTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @TempDir Path folder;
  @AutoClose private final TestMongo mongo = TestMongo.fresh();
  private DocumentNodeStore oak;

  @BeforeEach
  void letOakWrite() {
    startOak();
    Repositories.initialize(oak);
    OakStores.commit(oak, root -> Trees.create(root, OakStores.RULES_PATH).remove());
    writeFile(oak, "/docs/first", "heron");
    OakStores.setRules(oak, Map.of("nt:file", List.of("jcr:content")));
    runOakLane(oak);
  }

  @AfterEach
  void stopOak() {
    oak.dispose();
  }

  @Test
  void anIdleLaneIsMovedPastSoThatOaksLateDiffDropsNothing() throws Exception {
    // The first cycle changes the definitions, which the second has to pass.
    runOakLane(oak);
    String before = laneCheckpoint();

    assertThat(rebundle(PATIENCE).documentsRemoved()).isOne();

    oak.dispose();
    makeOakCompareWithoutTheJournal();
    startOak();
    assertThat(oak.checkpoints()).containsExactly(laneCheckpoint()).doesNotContain(before);
    assertThat(
            oak.retrieve(laneCheckpoint())
                .getChildNode("docs")
                .getChildNode("first")
                .hasProperty(Fields.PATTERN))
        .isTrue();
    writeFile(oak, "/docs/second", "heron");
    runOakLane(oak);
    assertThat(filesWith(oak, "heron")).containsOnly("/docs/first", "/docs/second");
  }

  @Test
  void aBusyLaneIsWaitedFor() throws Exception {
    writeFile(oak, "/docs/second", "heron");
    CompletableFuture<RebundleReport> job = CompletableFuture.supplyAsync(() -> rebundle(PATIENCE));

    await()
        .atMost(PATIENCE)
        .until(
            () -> {
              try (var lane = Repositories.oakLane(oak)) {
                lane.run();
              }
              return job.isDone();
            });

    assertThat(job.get().documentsRemoved()).isOne();
    await().atMost(PATIENCE).until(() -> oak.retrieve(laneCheckpoint()) != null);
    assertThat(filesWith(oak, "heron")).containsOnly("/docs/first", "/docs/second");
    assertThat(oak.checkpoints()).containsExactly(laneCheckpoint());
  }

  @Test
  void aLaneThatStandsStillIsARefusal() {
    writeFile(oak, "/docs/second", "heron");

    assertThatThrownBy(() -> rebundle(Duration.ZERO))
        .hasMessageContainingAll("'async'", "--wait", "Nothing was rebundled");
    assertThat(isRebundled()).isFalse();
  }

  @Test
  void withNoMemberAliveTheLaneIsRunHere() {
    writeFile(oak, "/docs/second", "heron");
    oak.dispose();

    rebundle(Duration.ZERO);

    startOak();
    assertThat(isRebundled()).isTrue();
    assertThat(filesWith(oak, "heron")).containsOnly("/docs/first", "/docs/second");
  }

  @Test
  void withNoMemberAliveAnApplicationsIndexThatIsBehindIsARefusal() {
    OakStores.commit(
        oak,
        root ->
            root.child("oak:index")
                .setChildNode("theirs", Trees.create(root, FileIndex.PATH).getNodeState()));
    oak.dispose();

    assertThatThrownBy(() -> rebundle(PATIENCE))
        .hasMessageContainingAll("/oak:index/theirs", "Nothing was rebundled");
    assertThat(isRebundled()).isFalse();
  }

  private RebundleReport rebundle(Duration patience) {
    // Does nothing once Oak has stopped.
    oak.runBackgroundOperations();
    try (Site site = Site.mongo(folder, mongo.uri())) {
      return new Rebundler(site.store(), new LayeredRules(), Progress.NONE)
          .run("/docs", new StandaloneLanes(site.store(), Progress.NONE)::move, patience);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  /** As it does from a checkpoint that is 12 hours old. */
  private void makeOakCompareWithoutTheJournal() {
    mongo
        .collection("settings")
        .updateOne(
            Filters.eq(JournalEntry.TAIL_ID),
            Updates.set(JournalEntry.TAIL_FIELD, System.currentTimeMillis()),
            new UpdateOptions().upsert(true));
  }

  private boolean isRebundled() {
    var bundle = Filters.and(Filters.eq("2:/docs/first"), Filters.exists(Fields.PATTERN));
    return mongo.collection("nodes").countDocuments(bundle) > 0;
  }

  private String laneCheckpoint() {
    return oak.getRoot().getChildNode(":async").getString("async");
  }

  private void startOak() {
    oak = OakStores.open(mongo.uri(), builder -> builder.setAsyncDelay(100));
  }
}
