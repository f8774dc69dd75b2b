package org.bundlor.impl.gc;

import java.util.concurrent.atomic.AtomicLong;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How far a collection in the background is, and the way to stop it. */
final class RunStatus implements Progress {
  private static final Logger LOG = LoggerFactory.getLogger(RunStatus.class);

  private final AtomicLong done = new AtomicLong();
  private volatile String phase = "";
  private volatile String unit = "";
  private volatile boolean cancelled;

  @Override
  public void phase(String name, String unit, long total) {
    phase = name;
    this.unit = unit;
    done.set(0);
    advance(0);
  }

  @Override
  public void advance(long count) {
    if (cancelled) {
      throw new BundlorException("The collection was cancelled. The next one does the rest.");
    }
    done.addAndGet(count);
  }

  @Override
  public void note(String message) {
    LOG.info("{}", message);
  }

  void cancel() {
    cancelled = true;
  }

  void end(String outcome) {
    phase = outcome;
    unit = "";
    note(outcome);
  }

  @Override
  public String toString() {
    return unit.isEmpty() ? phase : phase + ": " + done + " " + unit;
  }
}
