package org.bundlor.pipeline.export;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A job's pool of threads. Closing it stops them, and waits until they have. */
final class Threads implements Executor, AutoCloseable {
  /** A read from a socket ignores interrupts, but it writes no file, so it can be left behind. */
  private static final long PATIENCE_SECONDS = 10;

  private final ExecutorService pool;

  Threads(String role, int count) {
    pool =
        Executors.newFixedThreadPool(
            count,
            task -> {
              // The role comes first, since Linux shows 15 characters.
              Thread thread = new Thread(task, role + "-bundlor-export");
              thread.setDaemon(true);
              return thread;
            });
  }

  /** A task's result, or its failure as it was thrown. */
  static <T extends @Nullable Object> T result(Future<T> task) throws IOException {
    try {
      return task.get();
    } catch (InterruptedException e) {
      throw interrupted();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      } else if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      } else if (e.getCause() instanceof Error failure) {
        throw failure;
      }
      throw new IOException(e.getCause());
    }
  }

  /** What to throw in place of an {@link InterruptedException}. It restores the thread's flag. */
  static InterruptedIOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("The export was interrupted");
  }

  <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
    return pool.submit(task);
  }

  @Override
  public void execute(Runnable task) {
    pool.execute(task);
  }

  /** Tasks that have not begun are run here afterwards, unless they are futures: they clean up. */
  @Override
  public void close() {
    boolean interrupted = Thread.interrupted();
    List<Runnable> notBegun = pool.shutdownNow();
    try {
      if (pool.awaitTermination(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
        notBegun.stream().filter(task -> !(task instanceof Future)).forEach(Runnable::run);
      }
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
