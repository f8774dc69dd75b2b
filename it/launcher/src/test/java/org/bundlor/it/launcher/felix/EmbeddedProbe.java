package org.bundlor.it.launcher.felix;

import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bundlor.api.bundling.BundlingRules;
import org.bundlor.api.prefetch.BlobPrefetcher;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;

/** Also shows that optional services are used whenever they arrive, and when they are replaced. */
@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class EmbeddedProbe extends ServicesProbe {
  @Configuration
  public Option[] options() throws IOException {
    Path home = ExamOptions.newHome();
    return ExamOptions.distribution(
        home,
        ExamOptions.configuration(
            "org.bundlor.EmbeddedStore", Map.of("directory", home.resolve("store").toString())));
  }

  @Test
  public void rulesMayLeaveReturnAndBeReplaced() throws Exception {
    Bundle rules = publisherOf(BundlingRules.class);
    rules.stop();
    assertFalse(aNewFileIsBundled());
    rules.start();
    assertTrue(aNewFileIsBundled());
    var replacement = outrank(BundlingRules.class, BundlingRules.NONE);
    assertFalse(aNewFileIsBundled());
    replacement.unregister();
    assertTrue(aNewFileIsBundled());
  }

  @Test
  public void thePrefetcherMayLeaveReturnAndBeReplaced() throws Exception {
    Bundle prefetch = publisherOf(BlobPrefetcher.class);
    prefetch.stop();
    assertNull(reindex().build().prefetch());
    prefetch.start();
    assertNotNull(reindex().build().prefetch());

    BlobPrefetcher original = service(BlobPrefetcher.class);
    var used = new AtomicBoolean();
    var watcher =
        (BlobPrefetcher)
            Proxy.newProxyInstance(
                BlobPrefetcher.class.getClassLoader(),
                new Class<?>[] {BlobPrefetcher.class},
                (proxy, method, arguments) -> {
                  used.compareAndSet(false, method.getDeclaringClass() == BlobPrefetcher.class);
                  return method.invoke(original, arguments);
                });
    var replacement = outrank(BlobPrefetcher.class, watcher);
    reindex();
    replacement.unregister();
    assertTrue(used.get());
  }

  private boolean aNewFileIsBundled() throws Exception {
    return !hasDocument(addFile("wren") + "/jcr:content");
  }

  private <T> ServiceRegistration<T> outrank(Class<T> type, T service) {
    return context.registerService(
        type, service, FrameworkUtil.asDictionary(Map.of(Constants.SERVICE_RANKING, 1)));
  }
}
