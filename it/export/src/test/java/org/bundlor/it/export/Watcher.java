package org.bundlor.it.export;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.bundlor.api.Progress;

/** Keeps a job's notes, and acts in the middle of its download, on a worker's thread. */
final class Watcher implements Progress {
  final List<String> notes = new CopyOnWriteArrayList<>();
  private final AtomicInteger batches = new AtomicInteger();
  private final IntConsumer afterBatch;
  private volatile boolean downloading;

  /** Batches are counted from 1. */
  Watcher(IntConsumer afterBatch) {
    this.afterBatch = afterBatch;
  }

  static Watcher passive() {
    return new Watcher(batch -> {});
  }

  static Watcher afterBatch(int number, Runnable action) {
    return new Watcher(
        batch -> {
          if (batch == number) {
            action.run();
          }
        });
  }

  @Override
  public void phase(String name, String unit, long total) {
    downloading = name.equals("Downloading");
  }

  @Override
  public void advance(long count) {
    if (downloading) {
      afterBatch.accept(batches.incrementAndGet());
    }
  }

  @Override
  public void note(String message) {
    notes.add(message);
  }
}
