package org.bundlor.impl;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.bundlor.api.BundlorException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats tasks, each on a thread of its own. Unlike an executor it stops without interrupting,
 * which would leave the outcome of a write unknown.
 */
final class Background implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Background.class);

  private final BooleanSupplier pointless;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final List<Thread> threads = new CopyOnWriteArrayList<>();

  /** Runs tasks until it is closed or {@code pointless} turns true. */
  Background(BooleanSupplier pointless) {
    this.pointless = pointless;
  }

  void every(Duration interval, String name, Runnable task) {
    Thread thread = new Thread(() -> repeat(interval, name, task), "bundlor-" + name);
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  /** Returns once the runs that are under way have ended. */
  @Override
  public void close() {
    stopped.countDown();
    try {
      for (Thread thread : threads) {
        if (!thread.equals(Thread.currentThread())) {
          thread.join();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void repeat(Duration interval, String name, Runnable task) {
    boolean failing = false;
    try {
      while (!stopped.await(interval.toMillis(), TimeUnit.MILLISECONDS)
          && !pointless.getAsBoolean()) {
        failing = !succeeds(name, task, failing);
      }
    } catch (InterruptedException e) {
      LOG.warn("The background task '{}' was interrupted and has stopped", name);
    }
  }

  /** An outage is logged once, and not on every try. */
  private boolean succeeds(String name, Runnable task, boolean failing) {
    try {
      task.run();
      return true;
    } catch (BundlorException e) {
      if (!failing && !pointless.getAsBoolean()) {
        LOG.warn("The background task '{}' failed and will try again: {}", name, e.getMessage());
      }
    } catch (RuntimeException | Error e) {
      // A member without one of its tasks would keep its lease, and fall behind for good.
      LOG.error("The background task '{}' failed and will try again", name, e);
    }
    return false;
  }
}
