package org.bundlor.it.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bundlor.it.soak.Soak.RANDOM;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.bundlor.it.Storage;
import org.bundlor.it.soak.WriterProcess.Job;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code kill -9} at random moments under load. A store lives through a series of kills. */
@Tag("mongo")
class KillSoakTest {
  private static final int SERIES = Soak.size(1, 20);
  private static final int ROUNDS_IN_SERIES = Soak.size(3, 10);

  @TempDir Path directory;

  @Test
  void embedded() throws Exception {
    var soak = new Soak("kill -9, embedded store");
    for (int i = 0; i < SERIES; i++) {
      series(soak, directory.resolve("store" + i).toString(), clusterId -> {});
    }
    soak.report();
  }

  @Test
  void mongo() throws Exception {
    var soak = new Soak("kill -9, MongoDB");
    for (int i = 0; i < SERIES; i++) {
      try (TestMongo mongo = TestMongo.fresh()) {
        series(soak, mongo.uri(), clusterId -> Aftermath.endLease(mongo, clusterId));
      }
    }
    soak.report();
  }

  @Test
  void aSecondProcessIsKeptOutOfTheEmbeddedStore() throws Exception {
    var ledger = new Ledger("second");
    try (var unused = Storage.open(directory.toString());
        var second = new WriterProcess(Job.of(directory.toString(), ledger, 1), ledger)) {
      assertThat(second.awaitLine("error")).contains("in use by another process");
    }
  }

  private static void series(Soak soak, String location, IntConsumer endLease) throws Exception {
    List<Ledger> ledgers = new ArrayList<>();
    for (int round = 0; round < ROUNDS_IN_SERIES; round++) {
      var ledger = new Ledger("run" + round);
      long start = System.nanoTime();
      int clusterId;
      long startupMillis;
      try (var writer = new WriterProcess(Job.of(location, ledger, 4), ledger)) {
        clusterId = writer.awaitReady();
        startupMillis = (System.nanoTime() - start) / 1_000_000;
        writer.awaitCommits(RANDOM.nextInt(1, 200));
        Thread.sleep(RANDOM.nextInt(20));
      }
      // The first round is a restart within the lease, which has to wait for late writes.
      if (round > 0) {
        endLease.accept(clusterId);
      }
      if (round == 1) {
        killDuringRecovery(location, startupMillis);
      }
      soak.verify(location, ledger);
      ledgers.add(ledger);
    }
    Aftermath.verify(location, ledgers);
  }

  /** Recovery comes late in a start, after most classes are loaded. */
  private static void killDuringRecovery(String location, long startupMillis) throws Exception {
    var idle = new Ledger("idle");
    try (var unused = new WriterProcess(Job.of(location, idle, 0), idle)) {
      Thread.sleep(RANDOM.nextLong(startupMillis * 2 / 3, startupMillis + 1));
    }
  }
}
