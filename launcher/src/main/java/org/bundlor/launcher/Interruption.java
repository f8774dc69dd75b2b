package org.bundlor.launcher;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.bundlor.api.BundlorException;

/**
 * Keeps the JVM alive after Ctrl-C until the command has unwound, and so has released its lease and
 * its checkpoint.
 *
 * <p>The command is first asked to stop, at its next report of progress. Its thread is interrupted
 * only if it does not, because that closes any file channel that the thread is using, and the
 * embedded store could then release nothing.
 */
public final class Interruption implements AutoCloseable {
  private static final int SECONDS_BEFORE_INTERRUPT = 10;
  private static final int SECONDS_BEFORE_EXIT = 60;

  private final CountDownLatch unwound = new CountDownLatch(1);
  private volatile boolean requested;

  private Interruption() {}

  public static Interruption ofThisThread() {
    var interruption = new Interruption();
    Thread command = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> interruption.stop(command), "shutdown"));
    return interruption;
  }

  boolean isRequested() {
    return requested;
  }

  void throwIfRequested() {
    if (requested) {
      throw new BundlorException("Interrupted.");
    }
  }

  @Override
  public void close() {
    unwound.countDown();
  }

  private void stop(Thread command) {
    requested = true;
    try {
      if (!unwound.await(SECONDS_BEFORE_INTERRUPT, TimeUnit.SECONDS)) {
        command.interrupt();
        unwound.await(SECONDS_BEFORE_EXIT, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
