package org.bundlor.it.reindex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.bundlor.it.reindex.Answers.filesWith;
import static org.bundlor.it.reindex.Repositories.runOakLane;
import static org.bundlor.it.reindex.Repositories.writeFile;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.plugins.index.AsyncIndexUpdate;
import org.apache.jackrabbit.oak.spi.state.NodeStateUtils;
import org.bundlor.api.index.InstallReport;
import org.bundlor.api.index.ReindexRequest;
import org.bundlor.lucene.FileIndex;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reindexing a database that a running Oak owns. Oak's own store gives the answers. */
@Tag("mongo")
class RunningOakTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @TempDir Path folder;
  @AutoClose private final TestMongo mongo = TestMongo.fresh();
  private DocumentNodeStore oak;

  @BeforeEach
  void startOak() {
    oak = OakStores.open(mongo.uri());
    Repositories.initialize(oak);
    writeFile(oak, "/docs/first", "heron");
  }

  @AfterEach
  void stopOak() {
    oak.dispose();
  }

  @Test
  void losesNothingWhileOakWritesAndRunsItsLane() throws Exception {
    runOakLane(oak);
    List<String> written = new CopyOnWriteArrayList<>(List.of("/docs/first"));
    AtomicBoolean isWriting = new AtomicBoolean(true);
    var application =
        CompletableFuture.runAsync(
            () -> {
              try (AsyncIndexUpdate lane = Repositories.oakLane(oak)) {
                while (isWriting.get()) {
                  String path = "/docs/" + written.size();
                  writeFile(oak, path, "heron");
                  written.add(path);
                  lane.run();
                  LockSupport.parkNanos(Duration.ofSeconds(5).toNanos());
                }
              }
            });
    InstallReport report;
    try {
      report = reindex();
    } finally {
      isWriting.set(false);
      application.get();
    }

    assertThat(report.laggingLanes()).isEmpty();
    awaitInOak(2);
    runOakLane(oak);
    assertThat(filesWith(oak, "heron")).containsExactlyInAnyOrderElementsOf(written);
    assertThat(reindexCount()).as("Oak has not built it again").isEqualTo(2);
  }

  @Test
  void startsALaneThatHasNeverRun() throws Exception {
    reindex();

    awaitInOak(1);
    assertThat(filesWith(oak, "heron")).containsExactly("/docs/first");
    writeFile(oak, "/docs/second", "heron");
    runOakLane(oak);
    assertThat(filesWith(oak, "heron")).containsOnly("/docs/first", "/docs/second");
    assertThat(reindexCount()).isEqualTo(1);
  }

  private InstallReport reindex() throws Exception {
    oak.runBackgroundOperations();
    try (Site site = Site.mongo(folder, mongo.uri())) {
      assertThat(site.store().hasOtherLiveMembers()).isTrue();
      site.isAlone = false;
      site.patience = PATIENCE;
      return site.reindex(ReindexRequest.of()).install();
    }
  }

  private void awaitInOak(long reindexCount) {
    await().atMost(PATIENCE).until(() -> reindexCount() == reindexCount);
  }

  private long reindexCount() {
    return NodeStateUtils.getNode(oak.getRoot(), FileIndex.PATH).getLong("reindexCount");
  }
}
