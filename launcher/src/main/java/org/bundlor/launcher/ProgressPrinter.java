package org.bundlor.launcher;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.atomic.LongAdder;
import org.bundlor.api.Progress;
import org.bundlor.api.jobs.Stage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Prints a line every few seconds, so a short job prints none. It also stops a job on Ctrl-C. */
final class ProgressPrinter implements Progress, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ProgressPrinter.class);
  private static final long PERIOD_MILLIS = 3000;

  private record Phase(String name, String unit, long total, long startNanos, LongAdder done) {}

  private final PrintWriter err;
  private final Interruption interruption;
  private final Timer timer = new Timer("progress", true);
  private volatile @Nullable Phase current;

  private ProgressPrinter(PrintWriter err, Interruption interruption) {
    this.err = err;
    this.interruption = interruption;
  }

  static ProgressPrinter start(PrintWriter err, Interruption interruption) {
    var printer = new ProgressPrinter(err, interruption);
    printer.timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            printer.print();
          }
        },
        PERIOD_MILLIS,
        PERIOD_MILLIS);
    return printer;
  }

  @Override
  public void phase(String name, String unit, long total) {
    interruption.throwIfRequested();
    // The scaling benchmark tells the stages apart by this line.
    LOG.debug("Phase: {}", name);
    current = new Phase(name, unit, total, System.nanoTime(), new LongAdder());
  }

  @Override
  public void advance(long count) {
    interruption.throwIfRequested();
    Phase phase = current;
    if (phase != null) {
      phase.done.add(count);
    }
  }

  @Override
  public void note(String message) {
    err.println(message);
  }

  /** Ends the current phase without starting another. */
  synchronized void idle() {
    current = null;
  }

  boolean isInterrupted() {
    return interruption.isRequested();
  }

  @Override
  public void close() {
    timer.cancel();
    idle();
  }

  private synchronized void print() {
    Phase phase = current;
    if (phase != null && !interruption.isRequested()) {
      Duration elapsed = Duration.ofNanos(System.nanoTime() - phase.startNanos);
      err.println(
          new Stage(phase.name, phase.unit, phase.done.sum(), phase.total, elapsed).describe());
    }
  }
}
