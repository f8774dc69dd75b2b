package org.bundlor.pipeline.export;

import java.util.concurrent.TimeUnit;

/** Holds the threads that share it to a number of bytes a second. Idle time earns no credit. */
final class Throttle {
  private final long bytesPerSecond;
  private long paidUntil = System.nanoTime();

  /** 0 means no limit. */
  Throttle(long bytesPerSecond) {
    this.bytesPerSecond = bytesPerSecond;
  }

  void pay(long bytes) throws InterruptedException {
    if (bytesPerSecond > 0) {
      TimeUnit.NANOSECONDS.sleep(charge(bytes, System.nanoTime()));
    }
  }

  /** The nanoseconds that whoever has just received these bytes must wait. */
  synchronized long charge(long bytes, long now) {
    long wait = Math.max(paidUntil - now, 0) + TimeUnit.SECONDS.toNanos(bytes) / bytesPerSecond;
    paidUntil = now + wait;
    return wait;
  }
}
