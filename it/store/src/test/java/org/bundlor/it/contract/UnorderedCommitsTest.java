package org.bundlor.it.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bundlor.testing.OakStores.commit;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.jackrabbit.oak.spi.state.NodeStateUtils;
import org.bundlor.it.Member;
import org.bundlor.it.Stores;
import org.bundlor.testing.FaultProxy;
import org.bundlor.testing.MongodProcess;
import org.bundlor.testing.ReplicaSet;
import org.bundlor.testing.ShardedCluster;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;
import org.bundlor.testing.WireCommand;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Commits where the store gives up order: through mongos and on a replica set. */
@Tag("mongo")
class UnorderedCommitsTest {
  private static final int THREADS = 8;
  private static final int COMMITS = 15;

  @Test
  void throughMongosOneDocumentTakesOneWriteAndSeveralTakeTwo() {
    try (TestMongo mongo = ShardedCluster.shared().fresh("2:/b");
        FaultProxy proxy = FaultProxy.to(mongo.uri());
        Member member =
            Member.bundlor(
                proxy.uri(mongo.name()), Member.SETTINGS.withSyncInterval(Duration.ofHours(1)))) {
      List<String> paths = List.of("/a/x", "/a/y", "/c/x", "/c/y");
      set(member, paths, "n", 0);

      assertThat(proxy.record(() -> set(member, List.of("/c/x"), "n", 1)))
          .filteredOn(UnorderedCommitsTest::writesNodes)
          .hasSize(1);
      assertThat(proxy.record(() -> set(member, paths, "n", 2)))
          .filteredOn(UnorderedCommitsTest::writesNodes)
          .hasSize(2);
    }
  }

  @Test
  void throughMongosTwoMembersShareCommitRootsAndDocuments() throws Exception {
    try (TestMongo mongo = ShardedCluster.shared().fresh("2:/b")) {
      race(mongo.uri(), List.of("/a/own%d", "/c/own%d", "/c/shared"));
    }
  }

  @Test
  void onAReplicaSetTwoMembersShareDocuments() throws Exception {
    try (ReplicaSet set = MongodProcess.replicaSet(2)) {
      race(TestMongo.withDatabase(set.uri(), "race"), List.of("/pair%d"));
    }
  }

  /** Each thread counts in a property of its own. Threads of both members write each document. */
  private static void race(String uri, List<String> patterns) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try (Member first = Member.bundlor(uri, Member.SETTINGS)) {
      IntStream.range(0, THREADS).forEach(i -> set(first, pathsOf(patterns, i), "n", 0));
      first.runBackgroundWork();
      try (Member second = Member.bundlor(uri, Member.SETTINGS)) {
        List<Callable<Object>> counters =
            IntStream.range(0, THREADS)
                .mapToObj(i -> counter(i == 3 || i == 7 ? second : first, pathsOf(patterns, i), i))
                .toList();
        for (Future<Object> counter : threads.invokeAll(counters)) {
          counter.get();
        }
        first.catchUpWith(second);
      }
      for (int i = 0; i < THREADS; i++) {
        for (String path : pathsOf(patterns, i)) {
          assertThat(NodeStateUtils.getNode(first.root(), path).getLong("by" + i))
              .isEqualTo(COMMITS);
        }
      }
      first.runBackgroundWork();
      try (Member oak = Member.oak(uri, Duration.ZERO)) {
        Trees.assertSame(first.root(), oak.root());
      }
    } finally {
      threads.shutdown();
    }
    Stores.assertSound(uri);
  }

  private static Callable<Object> counter(Member member, List<String> paths, int thread) {
    return Executors.callable(
        () -> IntStream.rangeClosed(1, COMMITS).forEach(n -> set(member, paths, "by" + thread, n)));
  }

  private static List<String> pathsOf(List<String> patterns, int thread) {
    return patterns.stream().map(pattern -> pattern.formatted(thread / 2)).toList();
  }

  private static void set(Member member, List<String> paths, String name, long value) {
    commit(
        member.store(), root -> paths.forEach(p -> Trees.create(root, p).setProperty(name, value)));
  }

  private static boolean writesNodes(WireCommand command) {
    return command.isWrite() && command.mentions("nodes");
  }
}
