package org.bundlor.it.suites;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.opentest4j.TestAbortedException;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;

/** Runs a JUnit 3 or 4 class, one test at a time, and keeps what became of each. */
final class Outcomes extends RunListener {
  /** A test that passed has neither a failure nor a reason to be skipped. */
  record Outcome(String name, Throwable failure, String skipped) {
    boolean passed() {
      return failure == null && skipped == null;
    }

    DynamicTest report() {
      return dynamicTest(
          name,
          () -> {
            if (failure != null) {
              throw new AssertionError(name + ": " + failure, failure);
            }
            if (skipped != null) {
              throw new TestAbortedException(name + ": " + skipped);
            }
          });
    }
  }

  private final List<Outcome> outcomes = new ArrayList<>();
  private boolean running;
  private Throwable failure;
  private String skipped;

  private Outcomes() {}

  static List<Outcome> of(Class<?> testClass) {
    var listener = new Outcomes();
    var junit = new JUnitCore();
    junit.addListener(listener);
    var filters = ((LoggerContext) LoggerFactory.getILoggerFactory()).getTurboFilterList();
    TurboFilter skips = listener.new LoggedSkips();
    filters.add(skips);
    try {
      junit.run(testClass);
    } finally {
      filters.remove(skips);
    }
    return listener.outcomes;
  }

  @Override
  public synchronized void testStarted(Description test) {
    running = true;
  }

  @Override
  public synchronized void testFailure(Failure failed) {
    if (failure == null) {
      failure = failed.getException();
    }
    if (!running) {
      // The set-up or tear-down of the whole class.
      testFinished(failed.getDescription());
    }
  }

  @Override
  public synchronized void testAssumptionFailure(Failure assumption) {
    skip(assumption.getDescription(), "assumption: " + assumption.getMessage());
  }

  @Override
  public synchronized void testIgnored(Description test) {
    skip(test, "ignored: by its authors");
  }

  @Override
  public synchronized void testFinished(Description test) {
    outcomes.add(new Outcome(test.getClassName() + "#" + test.getMethodName(), failure, skipped));
    running = false;
    failure = null;
    skipped = null;
  }

  private void skip(Description test, String reason) {
    skipped = reason;
    if (!running) {
      testFinished(test);
    }
  }

  /** The TCK reports a test that it gave up on as passed, and says otherwise only in its log. */
  private final class LoggedSkips extends TurboFilter {
    @Override
    public FilterReply decide(
        Marker marker, Logger logger, Level level, String text, Object[] values, Throwable cause) {
      if (text != null && text.startsWith("Known issue: ")) {
        note("known issue: listed by Oak");
      } else if (text != null
          && text.startsWith("Test case: ")
          && text.contains(" not executable")) {
        note(text.substring(text.indexOf("not executable")));
      }
      return FilterReply.NEUTRAL;
    }

    private void note(String reason) {
      synchronized (Outcomes.this) {
        skipped = reason;
      }
    }
  }
}
