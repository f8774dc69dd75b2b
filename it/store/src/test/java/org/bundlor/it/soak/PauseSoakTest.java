package org.bundlor.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.bundlor.it.Member;
import org.bundlor.it.Member.Kind;
import org.bundlor.it.soak.WriterProcess.Job;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A member is frozen past its lease, recovered by Bundlor or Oak in turn, and then thawed. */
@Tag("mongo")
class PauseSoakTest {
  @AutoClose final TestMongo mongo = TestMongo.fresh();

  @Test
  void pause() throws Exception {
    var soak = new Soak("pause past the lease");
    for (int round = 0; round < Soak.size(1, 20); round++) {
      var ledger = new Ledger("run" + round);
      Job job = Job.of(mongo.uri(), ledger, 4).withLease(Duration.ofSeconds(9));
      try (var writer = new WriterProcess(job, ledger)) {
        int clusterId = writer.awaitReady();
        writer.awaitCommits(Soak.RANDOM.nextInt(1, 200));
        writer.signal("STOP");
        try (Member other = Member.open(round % 2 == 0 ? Kind.BUNDLOR : Kind.OAK, mongo.uri())) {
          Aftermath.awaitRecovery(mongo, clusterId, other);
        }
        String recovered = withoutBinaries(mongo.fingerprint());

        writer.signal("CONT");
        assertThat(writer.awaitLine("lost")).contains("has stopped using", "Restart");
        writer.stop();
        assertThat(withoutBinaries(mongo.fingerprint())).isEqualTo(recovered);
      }
      soak.verify(mongo.uri(), ledger);
    }
    soak.report();
  }

  /** A binary needs no lease: until a commit refers to it, it is garbage. */
  private static String withoutBinaries(String fingerprint) {
    return fingerprint.replaceFirst("blobs=.*", "");
  }
}
