package org.bundlor.launcher;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.atomic.LongAdder;
import org.bundlor.api.Progress;
import org.jspecify.annotations.Nullable;

/** Prints a line every few seconds, so a short job prints none. It also stops a job on Ctrl-C. */
final class ProgressPrinter implements Progress, AutoCloseable {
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
      err.println(line(phase.name, phase.unit, phase.done.sum(), phase.total, elapsed));
    }
  }

  static String line(String name, String unit, long done, long total, Duration elapsed) {
    if (done == 0) {
      return name + ": " + elapsed.toSeconds() + " s so far";
    }
    double rate = done * 1000.0 / Math.max(1, elapsed.toMillis());
    // The total is an estimate, and may have been passed.
    if (total < done) {
      return String.format(Locale.ROOT, "%s: %,d %s, %,.0f/s", name, done, unit, rate);
    }
    Duration left = Duration.ofSeconds(Math.round((total - done) / rate));
    return String.format(
        Locale.ROOT,
        "%s: %,d of %,d %s, %,.0f/s, %d:%02d:%02d left",
        name,
        done,
        total,
        unit,
        rate,
        left.toHours(),
        left.toMinutesPart(),
        left.toSecondsPart());
  }
}
