package org.bundlor.it.soak;

import static org.bundlor.it.soak.Soak.RANDOM;

import java.time.Duration;
import org.bundlor.it.soak.WriterProcess.Job;
import org.bundlor.testing.MongodProcess;
import org.bundlor.testing.ReplicaSet;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The primary of three servers steps down or is killed under load, and the member carries on. */
@Tag("mongo")
class FailoverSoakTest {
  @Test
  void failover() throws Exception {
    var soak = new Soak("replica set failover");
    try (ReplicaSet set = MongodProcess.replicaSet(3)) {
      String uri = TestMongo.withDatabase(set.uri(), "soak");
      for (int round = 0; round < Soak.size(2, 20); round++) {
        var ledger = new Ledger("run" + round);
        Job job = Job.of(uri, ledger, 4).withPace(Duration.ofMillis(10));
        try (var writer = new WriterProcess(job.withLease(Duration.ofMinutes(1)), ledger)) {
          MongodProcess primary = set.primary();
          writer.awaitCommits(RANDOM.nextInt(20, 120));
          if (round % 2 == 0) {
            set.stepDown();
          } else {
            primary.kill();
          }
          writer.awaitCommits(30);
          if (!primary.isRunning()) {
            primary.restart();
          }
          writer.stop();
        }
        set.awaitHealthy();
        soak.verify(uri, ledger);
      }
    }
    soak.report();
  }
}
