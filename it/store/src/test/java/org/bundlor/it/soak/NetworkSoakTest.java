package org.bundlor.it.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bundlor.it.soak.Soak.RANDOM;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.bundlor.api.BundlorException;
import org.bundlor.it.Member;
import org.bundlor.testing.FaultProxy;
import org.bundlor.testing.FaultProxy.Fault;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.WireCommand;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Each command of a plain commit, of a branch with a binary, and of their publication is hit by a
 * fault in turn. The full soak then also hits each of the commands that deal with that fault.
 */
@Tag("mongo")
class NetworkSoakTest {
  private static final int NO_SECOND_FAULT = -1;

  private final Soak soak = new Soak("lost and late commands");
  private int rounds;

  @Test
  void network() {
    List<Fault> faults =
        Soak.FULL
            ? List.of(Fault.LOSE_REPLY, Fault.DELIVER_LATE, Fault.LOSE_REQUEST, Fault.DELAY_REPLY)
            : List.of(Fault.LOSE_REPLY, Fault.DELIVER_LATE);
    for (Fault fault : faults) {
      int seconds = fault == Fault.DELAY_REPLY ? 0 : Soak.size(0, 4);
      for (int second = NO_SECOND_FAULT; second < seconds; second++) {
        try (TestMongo mongo = TestMongo.fresh()) {
          int step = 0;
          while (round(mongo, fault, step, second)) {
            step++;
          }
          assertThat(step).as("commands hit").isGreaterThan(3);
        }
      }
    }
    soak.report();
  }

  /** False if there are no more steps. */
  private boolean round(TestMongo mongo, Fault fault, int step, int secondStep) {
    var ledger = new Ledger("run" + rounds++);
    var armed = new AtomicBoolean();
    var untilFirst = new AtomicInteger(step + 1);
    var untilSecond = new AtomicInteger(secondStep + 1);
    try (FaultProxy proxy = FaultProxy.to(mongo.uri())) {
      Duration pause = Duration.ofMillis(RANDOM.nextInt(300));
      CompletableFuture<Void> first =
          proxy.once(
              c -> armed.get() && counts(c) && untilFirst.decrementAndGet() == 0, fault, pause);
      CompletableFuture<Void> second =
          proxy.once(
              c -> armed.get() && untilFirst.get() == 0 && untilSecond.decrementAndGet() == 0,
              fault,
              pause);

      var settings = Member.SETTINGS.withSyncInterval(Duration.ofHours(1));
      try (Member member = Member.bundlor(proxy.uri(mongo.name()), settings)) {
        var load = new Load(member, ledger.run(), ledger::note);
        load.prepare();
        load.attempt("lane", 1);
        armed.set(true);
        load.attempt("lane", 5);
        load.attempt("lane", Load.WITH_BRANCH);
        if (Soak.FULL) {
          publish(member);
        }
        armed.set(false);
        load.attempt("lane", Load.WITH_BRANCH + 1);
      }
      if (untilFirst.get() > 0) {
        return false;
      }
      first.join();
      if (secondStep != NO_SECOND_FAULT && untilSecond.get() == 0) {
        second.join();
      }
    }
    assertThat(ledger.failures()).as("Only the commits that were hit may fail").hasSizeLessThan(3);
    soak.verify(mongo.uri(), ledger);
    return true;
  }

  /** The driver repeats a failed read by itself, so the short soak leaves reads out. */
  private static boolean counts(WireCommand command) {
    return Soak.FULL || command.isWrite();
  }

  private static void publish(Member member) {
    try {
      member.runBackgroundWork();
    } catch (BundlorException hit) {
      // Closing publishes again.
    }
  }
}
