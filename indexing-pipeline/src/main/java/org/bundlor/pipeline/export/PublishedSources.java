package org.bundlor.pipeline.export;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.bundlor.api.BundlorException;
import org.bundlor.api.export.DocumentSource;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.ServiceReference;

/**
 * The document sources that come and go in a container. An export keeps the one that was best when
 * it began, and is stopped if that one goes, so that a stopped downloader is left with no thread or
 * connection.
 */
final class PublishedSources {
  private static final Duration MAX_WAIT_TO_STOP = Duration.ofSeconds(30);

  private final Map<ServiceReference<DocumentSource>, DocumentSource> sources = new HashMap<>();
  private final Map<Thread, ServiceReference<DocumentSource>> users = new HashMap<>();

  synchronized void add(ServiceReference<DocumentSource> reference, DocumentSource source) {
    sources.put(reference, source);
  }

  /** Interrupts the exports that use it, and waits a while for them. */
  synchronized void remove(ServiceReference<DocumentSource> reference) {
    sources.remove(reference);
    users.forEach(
        (thread, used) -> {
          if (used.equals(reference)) {
            thread.interrupt();
          }
        });
    long deadline = System.nanoTime() + MAX_WAIT_TO_STOP.toNanos();
    try {
      while (users.containsValue(reference) && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Runs an export on the calling thread, with the source of the highest ranking. */
  <T> T withBest(Function<DocumentSource, T> export) {
    DocumentSource source = borrow();
    try {
      return export.apply(source);
    } catch (RuntimeException e) {
      throw isWithdrawn() ? withdrawn(e) : e;
    } finally {
      giveBack();
    }
  }

  private synchronized DocumentSource borrow() {
    var best =
        sources.entrySet().stream()
            .max(Map.Entry.comparingByKey())
            .orElseThrow(() -> withdrawn(null));
    users.put(Thread.currentThread(), best.getKey());
    return best.getValue();
  }

  private synchronized boolean isWithdrawn() {
    return !sources.containsKey(users.get(Thread.currentThread()));
  }

  private synchronized void giveBack() {
    if (isWithdrawn()) {
      // The interrupt was ours, and is not for the caller's further work.
      Thread.interrupted();
    }
    users.remove(Thread.currentThread());
    notifyAll();
  }

  private static BundlorException withdrawn(@Nullable Throwable cause) {
    return new BundlorException(
        "The downloader was stopped or reconfigured during the download. Run the job again; it"
            + " takes the best downloader there is then.",
        cause);
  }
}
