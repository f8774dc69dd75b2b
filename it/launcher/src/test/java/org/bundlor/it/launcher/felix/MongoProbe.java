package org.bundlor.it.launcher.felix;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.jcr.Repository;
import org.apache.jackrabbit.oak.api.jmx.IndexStatsMBean;
import org.apache.jackrabbit.oak.plugins.document.spi.lease.LeaseFailureHandler;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.api.BundlorException;
import org.bundlor.api.jobs.JobState;
import org.bundlor.api.jobs.Jobs;
import org.bundlor.api.prefetch.BlobPrefetcher;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.GarbageCollection;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.IdRange;
import org.bundlor.testing.FaultProxy;
import org.bundlor.testing.WireCommand;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.CoreOptions;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.ops4j.pax.tinybundles.TinyBundles;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;

/** How the store fails and stops. The container already has an older MongoDB driver. */
@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class MongoProbe extends SwappingProbe {
  /** Set and read outside the container. */
  static String uri;

  @Configuration
  public Option[] options() throws IOException {
    return ExamOptions.distribution(
        ExamOptions.newHome(),
        CoreOptions.bundle(ExamOptions.OLDER_DRIVER.toUri().toString()).startLevel(1),
        CoreOptions.streamBundle(
            TinyBundles.bundle()
                .addClass(FaultProxy.class)
                .addClass(WireCommand.class)
                .symbolicName("fault.proxy")
                .setHeader(Constants.BUNDLE_MANIFESTVERSION, "2")
                .setHeader(Constants.EXPORT_PACKAGE, FaultProxy.class.getPackageName())
                .setHeader(Constants.DYNAMICIMPORT_PACKAGE, "*")
                .build(TinyBundles.rawBuilder())),
        CoreOptions.systemProperty(URI).value(uri),
        ExamOptions.configuration("org.bundlor.MongoStore", Map.of("uri", uri)),
        ExamOptions.configuration("org.bundlor.MongoDownloader", Map.of("uri", uri)));
  }

  @Test
  public void aStopLeavesNoThreadProcessConnectionOrLease() throws Exception {
    FaultProxy proxy = putTheStoreBehindAProxy();
    configure("org.bundlor.MongoDownloader", Map.of("uri", through(proxy)));
    logInAgain();
    runJob();
    service(GarbageCollection.class).start();
    Gate gate = new Gate("advanceTo");
    outrank(
        BlobPrefetcher.class,
        Interceptor.around(BlobPrefetcher.class, service(BlobPrefetcher.class), gate));
    addFile("wren");
    long id = startJob();
    gate.awaitArrival();
    assertTrue(proxy.connections() > 0);

    var random = new Random(SEED);
    for (Bundle bundle : shuffledBundles(random)) {
      stop(bundle.getSymbolicName());
    }

    awaitThreads(name -> name.matches("(bundlor|cluster-|MaintenanceTimer).*"));
    eventually("the connections to close", () -> proxy.connections() == 0);
    eventually(
        "the child processes to end", () -> ProcessHandle.current().children().findAny().isEmpty());
    bundle("org.bundlor.mongo").start();
    List<Document> members =
        service(DocumentStore.class).query(Table.CLUSTER_NODES, IdRange.ALL, 10);
    assertEquals(1, members.size());
    assertNull(members.get(0).string("state"));

    gate.open();
    for (Bundle bundle : shuffledBundles(random)) {
      bundle.start();
    }
    logInAgain();
    awaitEnd(id, JobState.FAILED);
    service(Jobs.class).resume(id);
    awaitSuccess(id);
    awaitHealthy();
  }

  @Test
  public void aStoreThatLosesItsLeaseSaysWhyAndWithdrawsUnlessAHandlerTakesOver() throws Exception {
    FaultProxy proxy = putTheStoreBehindAProxy();
    var handled = new AtomicBoolean();
    AutoCloseable handler = outrank(LeaseFailureHandler.class, () -> handled.set(true));
    configure("org.bundlor.NodeStore", Map.of("leaseSeconds", 6));
    NodeStore store = service(NodeStore.class);

    cutOff(proxy);
    eventually("the handler", handled::get);
    proxy.restore();

    String refusal = assertThrows(BundlorException.class, store::getRoot).getMessage();
    assertTrue(refusal, refusal.contains("could not renew its lease"));
    awaitHealth("lease", "CRITICAL", "could not renew its lease");
    assertTrue(isPublished(NodeStore.class));

    handler.close();
    stop("org.bundlor.impl").close();
    cutOff(proxy);
    eventually(
        "the withdrawal", () -> !isPublished(NodeStore.class) && !isPublished(Repository.class));
    awaitHealth("back end", "CRITICAL", "127.0.0.1");
    proxy.restore();

    awaitHealth("lease", "CRITICAL", "could not renew its lease", "Restart the node store");
    awaitLog("could not renew its lease");
    awaitThreads(name -> name.matches("bundlor-(lease|publish|follow|recover|gc).*"));

    configure("org.bundlor.NodeStore", Map.of());
    logInAgain();
    addFile("wren");
    awaitHealthy();
  }

  @Test
  public void aClockThatIsAMinuteOffStopsTheActivationBeforeAnyWrite() throws Exception {
    Set<String> calls = ConcurrentHashMap.newKeySet();
    AutoCloseable stopped = stop("org.bundlor.impl");
    closeLater(() -> stop("org.bundlor.impl").close());
    outrank(
        DocumentStore.class,
        Interceptor.around(
            DocumentStore.class,
            service(DocumentStore.class),
            method -> {
              calls.add(method);
              return method.equals("currentTimeMillis")
                  ? System.currentTimeMillis() + 60_000
                  : null;
            }));
    stopped.close();

    String verdict =
        awaitHealth("configuration", "CRITICAL", "org.bundlor.NodeStore did not start");
    assertTrue(verdict, verdict.matches("(?s).*clock says \\d.*Z, but that of .* says \\d.*Z.*"));
    awaitLog("This host's clock says");
    awaitHealth("lease", "CRITICAL", "not running");
    awaitHealth("back end", "WARN", "off this host's");
    assertFalse(calls.toString(), calls.stream().anyMatch(name -> name.matches("write.*|prepare")));
  }

  @Test
  public void aStoreThatNeverComesUpIsNamedWithoutItsPassword() throws Exception {
    String secret = "s3cret-word";
    String wrongLogin = System.getProperty(URI).replace("://", "://nobody:" + secret + "@");
    for (String wrong : List.of(wrongLogin, wrongLogin.replace("mongodb://", "mongo://"))) {
      configure("org.bundlor.MongoStore", Map.of("uri", wrong));

      String verdicts =
          awaitHealth(
                  "configuration",
                  "CRITICAL",
                  "org.bundlor.MongoStore did not start",
                  "org.bundlor.NodeStore waits for")
              + awaitHealth("back end", "CRITICAL", "No document store")
              + awaitHealth("lease", "CRITICAL", "not running");
      assertFalse(verdicts, verdicts.contains(secret));
    }
    awaitLog("MongoStoreComponent");
    assertFalse(log().contains(secret));
  }

  @Test
  public void aStoreWhoseDatabaseWasAwayAtItsStartComesUpByItself() throws Exception {
    FaultProxy proxy = closeLater(FaultProxy.to(System.getProperty(URI)));
    proxy.block();
    configure(
        "org.bundlor.MongoStore", Map.of("uri", through(proxy) + "&serverSelectionTimeoutMS=1000"));
    awaitHealth("configuration", "CRITICAL", "org.bundlor.MongoStore did not start");
    proxy.restore();

    // As the scheduler does, but without its wait.
    String retries = "(scheduler.name=org.bundlor.Retries)";
    context.getServiceReferences(Runnable.class, retries).forEach(r -> context.getService(r).run());

    logInAgain();
    awaitHealthy();
  }

  @Test
  public void theJournalCarriesLucenesProperty() throws Exception {
    logInAgain();
    addFile("wren");

    DocumentStore store = service(DocumentStore.class);
    eventually(
        "the property",
        () ->
            store.query(Table.JOURNAL, IdRange.ALL, 100_000).stream()
                .anyMatch(entry -> entry.has("luceneDocs")));
  }

  /** A lane that is cut off in the middle of a run would keep its own lease for half an hour. */
  private void cutOff(FaultProxy proxy) throws Exception {
    IndexStatsMBean lane = service(IndexStatsMBean.class);
    lane.pause();
    eventually("the lane to rest", () -> !lane.getStatus().equals(IndexStatsMBean.STATUS_RUNNING));
    proxy.block();
    closeLater(proxy::restore);
  }

  private FaultProxy putTheStoreBehindAProxy() throws Exception {
    FaultProxy proxy = closeLater(FaultProxy.to(System.getProperty(URI)));
    configure(
        "org.bundlor.MongoStore", Map.of("uri", through(proxy) + "&serverSelectionTimeoutMS=3000"));
    return proxy;
  }
}
