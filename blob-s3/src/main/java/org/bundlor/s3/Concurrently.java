package org.bundlor.s3;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Overlaps round trips. */
final class Concurrently {
  private Concurrently() {}

  /**
   * The results in the order of the items. A failure stops the rest, and is thrown as it is once
   * they have ended: S3 may keep a part that arrives after its upload was aborted.
   */
  static <T, R> List<R> map(List<T> items, int threads, IOFunction<T, R> request)
      throws IOException {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      List<Future<R>> pending =
          items.stream().map(item -> pool.submit(() -> request.apply(item))).toList();
      List<R> results = new ArrayList<>();
      for (Future<R> result : pending) {
        results.add(result.get());
      }
      return results;
    } catch (ExecutionException e) {
      throw ExceptionUtils.<RuntimeException>asRuntimeException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for S3.");
    } finally {
      stop(pool);
    }
  }

  private static void stop(ExecutorService pool) {
    pool.shutdownNow();
    try {
      pool.awaitTermination(1, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
