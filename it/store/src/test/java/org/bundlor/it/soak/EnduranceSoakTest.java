package org.bundlor.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.bundlor.api.Progress;
import org.bundlor.impl.gc.BlobCollector;
import org.bundlor.impl.gc.RevisionCollector;
import org.bundlor.impl.gc.RevisionReport;
import org.bundlor.it.Storage;
import org.bundlor.it.Stores;
import org.bundlor.it.soak.WriterProcess.Job;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Three members of eight threads commit at a fixed rate while garbage is collected. Their heap must
 * level off. Latency is printed and not asserted, since it depends on the machine's other work.
 */
@Tag("mongo")
class EnduranceSoakTest {
  private static final Duration PACE = Duration.ofMillis(600);
  private static final Duration WINDOW = Duration.ofSeconds(Soak.size(5, 120));
  private static final int WINDOWS = Soak.size(1, 10);
  private static final Duration COLLECTED_AGE = Duration.ofSeconds(Soak.size(3, 60));

  @AutoClose final TestMongo mongo = TestMongo.fresh();
  @AutoClose final Storage storage = Storage.open(mongo.uri());
  final Ledger ledger = new Ledger("run");
  final List<WriterProcess> members = new ArrayList<>();
  long collectedNodes;
  long collectedSplits;

  @AfterEach
  void endMembers() throws InterruptedException {
    for (WriterProcess member : members) {
      member.close();
    }
  }

  @Test
  void endurance() throws Exception {
    for (int i = 0; i < 3; i++) {
      Job job = Job.of(mongo.uri(), ledger, 8).withPace(PACE).withLease(Duration.ofMinutes(2));
      members.add(new WriterProcess(job, ledger));
      members.get(i).awaitReady();
    }
    List<Long> heaps = new ArrayList<>();
    long giveUp = System.nanoTime() + Stores.PATIENCE.toNanos();
    while (heaps.size() < WINDOWS || (collectedNodes == 0 && System.nanoTime() < giveUp)) {
      heaps.add(window(heaps.size() + 1));
    }
    for (WriterProcess member : members) {
      member.stop();
    }
    long binaries =
        new BlobCollector(storage.documents(), storage.blobs())
            .collect(Duration.ZERO, false, Progress.NONE)
            .removed();
    Soak.say(
        "collected %d removed nodes, %d split documents, %d binaries"
            .formatted(collectedNodes, collectedSplits, binaries));

    var soak = new Soak("three members with collection");
    soak.verify(mongo.uri(), ledger);
    soak.report();
    assertThat(collectedNodes).isPositive();
    if (Soak.FULL) {
      // The caches are nearly full by half time. One sample can include uploads under way.
      assertThat(Math.min(heaps.get(WINDOWS - 2), heaps.get(WINDOWS - 1)))
          .isLessThan(heaps.get(WINDOWS / 2 - 1) * 5 / 4);
    }
  }

  /** Collects for one window, prints its figures, and returns the largest heap at its end. */
  private long window(int number) throws Exception {
    int before = ledger.acknowledged();
    long cpuBefore = cpuMillis();
    long end = System.nanoTime() + WINDOW.toNanos();
    while (System.nanoTime() < end) {
      RevisionReport report =
          new RevisionCollector(storage.documents()).collect(COLLECTED_AGE, false, Progress.NONE);
      collectedNodes += report.documents();
      collectedSplits += report.splitDocuments();
      Thread.sleep(COLLECTED_AGE.toMillis() / 10);
    }
    members.get(0).awaitCommits(1);
    List<Long> micros = ledger.latenciesAfter(before);
    long heap = 0;
    for (WriterProcess member : members) {
      heap = Math.max(heap, Long.parseLong(member.ask("heap")));
    }
    Soak.say(
        "window %d: %d commits, median %.1f ms, 99th percentile %.1f ms, CPU %.1f ms each, heap %.1f MB"
            .formatted(
                number,
                micros.size(),
                micros.get(micros.size() / 2) / 1e3,
                micros.get(micros.size() * 99 / 100) / 1e3,
                (double) (cpuMillis() - cpuBefore) / micros.size(),
                heap / 1e6));
    return heap;
  }

  private long cpuMillis() {
    return members.stream().mapToLong(member -> member.cpuTime().toMillis()).sum();
  }
}
