package org.bundlor.it.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bundlor.it.soak.Soak.RANDOM;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.bundlor.it.soak.WriterProcess.Job;
import org.bundlor.testing.FaultProxy;
import org.bundlor.testing.FaultProxy.Fault;
import org.bundlor.testing.Migrations;
import org.bundlor.testing.ShardedCluster;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The faults of the other scenarios, through mongos, while ranges move between two shards. */
@Tag("mongo")
class ShardedSoakTest {
  private static final int LANES = 6;
  private static final List<Fault> FAULTS = List.of(Fault.values());

  private interface Trouble {
    void strike(Ledger ledger) throws Exception;
  }

  final ShardedCluster cluster = ShardedCluster.shared();
  @AutoClose final TestMongo mongo = cluster.fresh("2:", "4:", "5:");

  @Test
  void lostAndLateCommands() throws Exception {
    rounds("lost and late commands", Soak.size(1, 8), this::loseCommands);
  }

  @Test
  void killedMember() throws Exception {
    rounds("kill -9 of the member", Soak.size(1, 12), this::killMember);
  }

  @Test
  void killedServers() throws Exception {
    rounds("kill -9 of a shard and of mongos", Soak.size(1, 4), this::killServers);
  }

  private void rounds(String name, int count, Trouble trouble) throws Exception {
    var soak = new Soak("sharded, " + name);
    try (Migrations migrations = cluster.migrate(mongo.name())) {
      for (int round = 0; round < count; round++) {
        var ledger = new Ledger("run" + round);
        trouble.strike(ledger);
        soak.verify(mongo.uri(), ledger);
      }
      migrations.awaitMoves(count);
      soak.report();
      Soak.say(migrations.moves() + " ranges moved");
    }
    assertThat(cluster.storedPerShard(mongo.name())).doesNotContain(0L);
  }

  private void loseCommands(Ledger ledger) throws Exception {
    try (FaultProxy proxy = FaultProxy.to(mongo.uri());
        var writer = new WriterProcess(patient(proxy.uri(mongo.name()), ledger), ledger)) {
      writer.awaitCommits(1);
      for (int i = 0; i < Soak.size(10, 60); i++) {
        Fault fault = FAULTS.get(i % FAULTS.size());
        // By chance it hits early changes, commit points, or the rollback after the last fault.
        CompletableFuture<Void> hit =
            proxy.once(
                command -> command.isWrite() && command.mentions("nodes") && RANDOM.nextInt(4) == 0,
                fault,
                Duration.ofMillis(RANDOM.nextInt(150)));
        writer.await("a fault", hit::isDone);
        writer.awaitCommits(RANDOM.nextInt(LANES));
      }
      writer.stop();
    }
  }

  /** The member that verifies takes its place, and recovers it. */
  private void killMember(Ledger ledger) throws Exception {
    try (var writer = new WriterProcess(Job.of(mongo.uri(), ledger, LANES), ledger)) {
      writer.awaitCommits(RANDOM.nextInt(10, Soak.size(30, 200)));
      Thread.sleep(RANDOM.nextInt(20));
    }
  }

  private void killServers(Ledger ledger) throws Exception {
    try (var writer = new WriterProcess(patient(mongo.uri(), ledger), ledger)) {
      writer.awaitCommits(RANDOM.nextInt(10, 60));
      cluster.shards().get(1).primary().restart();
      writer.awaitCommits(20);
      if (Soak.FULL) {
        cluster.router().restart();
        writer.awaitCommits(20);
      }
      writer.stop();
    }
  }

  private static Job patient(String uri, Ledger ledger) {
    return Job.of(uri, ledger, LANES).withLease(Duration.ofMinutes(2));
  }
}
