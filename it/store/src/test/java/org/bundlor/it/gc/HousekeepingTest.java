package org.bundlor.it.gc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.bundlor.testing.OakStores.commit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.management.openmbean.CompositeData;
import org.apache.jackrabbit.oak.api.jmx.RepositoryManagementMBean.StatusCode;
import org.apache.jackrabbit.oak.spi.state.RevisionGCMBean;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.impl.gc.DataStoreShare;
import org.bundlor.impl.gc.Housekeeping;
import org.bundlor.impl.gc.Turns;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HousekeepingTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path directory;
  @AutoClose Site site;

  @BeforeEach
  void leaveGarbage() {
    site = Site.embedded(directory);
    site.write(
        member -> {
          DataStoreShare.claim(member, site.blobs);
          commit(member, root -> root.child("gone").setProperty("data", Site.binary(member, 1)));
          commit(member, root -> root.child("gone").remove());
        });
  }

  @Test
  void oneOfManyMembersGetsEachTurn() {
    Turns hourly = new Turns(site.documents, Duration.ofHours(1));

    assertThat(IntStream.range(0, 8).parallel().filter(member -> hourly.take()).count()).isOne();
    assertThat(new Turns(site.documents, Duration.ZERO).take()).isTrue();
  }

  @Test
  void aScheduledCollectionLeavesBinariesToTheirBean() throws Exception {
    try (var housekeeping = new Housekeeping(site.documents, site.blobs, Duration.ZERO)) {
      schedule(housekeeping, false);
      awaitCode(housekeeping.revisionBean()::getRevisionGCStatus, StatusCode.SUCCEEDED);
      assertThat(site.document("/gone")).isNull();
      assertThat(site.blobs.getAllChunkIds(0)).hasNext();

      housekeeping.blobBean().startBlobGC(true);
      awaitCode(housekeeping.blobBean()::getBlobGCStatus, StatusCode.SUCCEEDED);
      assertThat(site.blobs.getAllChunkIds(0)).hasNext();
      assertThat(housekeeping.blobBean().getGlobalMarkStats().size()).isOne();

      housekeeping.blobBean().startBlobGC(false);
      awaitCode(housekeeping.blobBean()::getBlobGCStatus, StatusCode.SUCCEEDED);
      assertThat(site.blobs.getAllChunkIds(0)).isExhausted();
    }
  }

  @Test
  void aScheduledCollectionTakesBinariesIfConfigured() throws Exception {
    try (var housekeeping = new Housekeeping(site.documents, site.blobs, Duration.ZERO)) {
      schedule(housekeeping, true);
      awaitCode(housekeeping.revisionBean()::getRevisionGCStatus, StatusCode.SUCCEEDED);
      assertThat(site.blobs.getAllChunkIds(0)).isExhausted();
    }
  }

  @Test
  void theBeanCancelsACollection() {
    CompletableFuture<Void> reached = new CompletableFuture<>();
    CompletableFuture<Void> cancelled = new CompletableFuture<>();
    DocumentStore held =
        Intercepted.store(
            site.documents,
            (method, arguments) -> {
              reached.complete(null);
              cancelled.join();
            });
    try (var housekeeping = new Housekeeping(held, site.blobs, Duration.ZERO)) {
      RevisionGCMBean bean = housekeeping.revisionBean();
      bean.startRevisionGC();
      reached.join();
      bean.cancelRevisionGC();
      awaitCode(bean::getRevisionGCStatus, StatusCode.FAILED);
      cancelled.complete(null);
    }
    assertThat(site.document("/gone")).isNotNull();
  }

  private void schedule(Housekeeping housekeeping, boolean withBinaries) {
    // The file data store dates a new file a little ahead, and the file system rounds.
    await().atMost(PATIENCE).until(() -> site.blobs.getAllChunkIds(now() - 1000).hasNext());
    housekeeping.schedule(
        new Turns(site.documents, Duration.ofHours(1)), Duration.ofMillis(10), withBinaries);
    await().atMost(PATIENCE).until(() -> site.document("/gone") == null);
  }

  private long now() {
    return site.documents.currentTimeMillis();
  }

  @SuppressWarnings("EnumOrdinal") // The ordinal is what Oak publishes as the code.
  private static void awaitCode(Supplier<CompositeData> status, StatusCode code) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(status.get().get("code")).isEqualTo(code.ordinal()));
  }
}
