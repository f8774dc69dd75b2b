package org.bundlor.it.soak;

import java.util.List;
import java.util.Random;

/** The size of a scenario and its counts. {@code scripts/soak} asks for the full size. */
final class Soak {
  static final boolean FULL = "full".equals(System.getenv("BUNDLOR_SOAK"));

  /** Picks the moments of faults. Timing decides the rest, so no seed would repeat a run. */
  static final Random RANDOM = new Random();

  private final String scenario;
  private int rounds;
  private long acknowledged;
  private long failed;

  Soak(String scenario) {
    this.scenario = scenario;
  }

  static int size(int inEveryBuild, int full) {
    return FULL ? full : inEveryBuild;
  }

  /** Verifies the store after a fault, and counts the round. */
  void verify(String location, Ledger ledger) {
    if (rounds > 0 && rounds % 20 == 0) {
      report();
    }
    Aftermath.verify(location, List.of(ledger));
    rounds++;
    acknowledged += ledger.acknowledged();
    failed += ledger.failures().size();
  }

  /** Prints the counts so far. */
  void report() {
    say(
        "%s: %d rounds passed, %d commits acknowledged, %d reported as failed"
            .formatted(scenario, rounds, acknowledged, failed));
  }

  static void say(String line) {
    if (FULL) {
      System.out.println(line);
    }
  }
}
