package org.bundlor.it.launcher.felix;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.api.export.DocumentSource;
import org.bundlor.api.index.Reindexer;
import org.bundlor.api.jobs.Job;
import org.bundlor.api.jobs.JobState;
import org.bundlor.api.jobs.Jobs;
import org.bundlor.api.mongo.MongoUri;
import org.bundlor.api.prefetch.BlobPrefetcher;
import org.bundlor.testing.FaultProxy;
import org.junit.Test;

/** The downloader and the prefetcher change while the node store runs, and while a job does. */
public abstract class SwappingProbe extends ServicesProbe {
  static final String DOWNLOADER_BUNDLE = "org.bundlor.indexing.mongo";
  static final String PREFETCH_BUNDLE = "org.bundlor.blob.prefetch";

  /** The system property that names the database. */
  static final String URI = "probe.uri";

  @Test
  public void theDownloaderIsReconfiguredStoppedAndReplacedAlone() throws Exception {
    List<Object> others = servicesBesides(DocumentSource.class);
    FaultProxy proxy = closeLater(FaultProxy.to(System.getProperty(URI)));

    configure("org.bundlor.MongoDownloader", Map.of("uri", through(proxy)));
    assertTrue(commandsOfAJob(proxy) > 0);

    AutoCloseable stopped = stop(DOWNLOADER_BUNDLE);
    assertEquals(0, commandsOfAJob(proxy));
    DocumentSource fallback = service(DocumentSource.class);
    stopped.close();

    Gate scans = new Gate("scan");
    scans.open();
    AutoCloseable own =
        outrank(DocumentSource.class, Interceptor.around(DocumentSource.class, fallback, scans));
    assertEquals(0, commandsOfAJob(proxy));
    assertTrue(scans.calls() > 0);

    own.close();
    assertTrue(commandsOfAJob(proxy) > 0);
    assertEquals(others, servicesBesides(DocumentSource.class));
  }

  @Test
  public void thePrefetcherIsReconfiguredStoppedAndReplacedAlone() throws Exception {
    List<Object> others = servicesBesides(BlobPrefetcher.class);

    configure("org.bundlor.BlobPrefetcher", Map.of("windowMiB", 7));
    BlobPrefetcher original = service(BlobPrefetcher.class);
    Gate gate = new Gate("advanceTo");
    AutoCloseable own =
        outrank(BlobPrefetcher.class, Interceptor.around(BlobPrefetcher.class, original, gate));
    addFile("wren");
    long id = startJob();
    gate.awaitArrival();
    assertEquals(7 << 20, original.windows().get(0).maxBytes());
    gate.open();
    awaitSuccess(id);
    own.close();

    int calls = gate.calls();
    AutoCloseable stopped = stop(PREFETCH_BUNDLE);
    assertNull(runJob().build().prefetch());
    stopped.close();
    assertNotNull(runJob().build().prefetch());
    assertEquals(calls, gate.calls());
    assertEquals(others, servicesBesides(BlobPrefetcher.class));
  }

  @Test
  public void aJobThatLosesItsDownloaderFailsClearlyAndIsResumed() throws Exception {
    FaultProxy proxy = closeLater(FaultProxy.to(System.getProperty(URI)));
    configure("org.bundlor.MongoDownloader", Map.of("uri", through(proxy)));
    var finds = new AtomicInteger();
    loseAllButTheFirstFinds(proxy, finds);
    addFile("wren");
    long id = startJob();
    eventually("the download", () -> finds.get() > 4);

    stop(DOWNLOADER_BUNDLE);

    String failure = awaitEnd(id, JobState.FAILED).failure();
    assertTrue(failure, failure.contains("downloader was stopped"));
    awaitThreads(name -> name.endsWith("bundlor-export"));
    eventually("the connections to close", () -> proxy.connections() == 0);
    awaitHealth("jobs", "WARN", "Job " + id, "downloader was stopped");

    service(Jobs.class).resume(id);
    awaitSuccess(id);
    awaitHealth("jobs", "OK");
  }

  @Test
  public void aJobThatHasDownloadedFinishesWithoutDownloaderAndPrefetcher() throws Exception {
    Gate gate = new Gate("advanceTo");
    AutoCloseable own = holdPrefetchAt(gate);
    // Its text is in no cache, so it must be fetched.
    addFile("dunlin");
    long id = startJob();
    gate.awaitArrival();

    stop(DOWNLOADER_BUNDLE);
    own.close();
    stop(PREFETCH_BUNDLE);
    awaitThreads(name -> name.startsWith("bundlor-prefetch"));
    gate.open();

    awaitSuccess(id);
    assertTrue(search("dunlin").hasNext());
  }

  @Test
  public void aJobThatLosesItsIndexerIsResumedAfterARestartWithoutADownload() throws Exception {
    Gate gate = new Gate("advanceTo");
    AutoCloseable own = holdPrefetchAt(gate);
    addFile("wren");
    long id = startJob();
    gate.awaitArrival();

    stop("org.bundlor.indexing.lucene").close();
    stop("org.bundlor.indexing.jobs").close();
    own.close();

    String failure = awaitEnd(id, JobState.FAILED).failure();
    assertTrue(failure, failure.contains("Resume the job"));
    service(Jobs.class).resume(id);
    Job job = awaitSuccess(id);
    assertEquals(2, job.attempt());
    assertFalse(job.stages().toString(), job.stages().toString().contains("Downloading"));
  }

  /** The address of the test's database behind a proxy. */
  static String through(FaultProxy proxy) {
    return proxy.uri(MongoUri.parse(System.getProperty(URI)).database());
  }

  /** The download then begins, and keeps trying again. */
  private static void loseAllButTheFirstFinds(FaultProxy proxy, AtomicInteger finds) {
    proxy.once(
        command -> {
          boolean isLost = command.name().equals("find") && finds.incrementAndGet() > 2;
          if (isLost) {
            loseAllButTheFirstFinds(proxy, finds);
          }
          return isLost;
        },
        FaultProxy.Fault.LOSE_REQUEST);
  }

  private AutoCloseable holdPrefetchAt(Gate gate) throws Exception {
    return outrank(
        BlobPrefetcher.class,
        Interceptor.around(BlobPrefetcher.class, service(BlobPrefetcher.class), gate));
  }

  /** A service that was restarted would be another object. */
  private List<Object> servicesBesides(Class<?> changing) throws Exception {
    List<Object> services = new ArrayList<>();
    for (Class<?> type :
        List.of(NodeStore.class, Reindexer.class, DocumentSource.class, BlobPrefetcher.class)) {
      if (!type.equals(changing)) {
        services.add(service(type));
      }
    }
    return services;
  }

  private int commandsOfAJob(FaultProxy proxy) {
    return proxy
        .record(
            () -> {
              try {
                runJob();
              } catch (Exception e) {
                throw new AssertionError(e);
              }
            })
        .size();
  }
}
