package org.bundlor.it.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bundlor.testing.OakStores.commit;

import com.google.errorprone.annotations.FormatMethod;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.spi.commit.CommitHook;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.state.ChildNodeEntry;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.store.Table;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;

/** Runs in a JVM of its own, whose heap is too small for the content. Times are printed only. */
final class LargeContent {
  private static final int PER_FOLDER = 1000;

  private final Backend backend;
  private final BundlorNodeStore store;

  private LargeContent(Backend backend) {
    this.backend = backend;
    store = backend.open(StoreSettings.defaults());
  }

  /** Takes {@code mongo} or a directory, the nodes of the commit, and the changes of a property. */
  public static void main(String[] args) throws Exception {
    try (Backend backend =
        args[0].equals("mongo") ? Backend.mongo() : Backend.embedded(Path.of(args[0]))) {
      LargeContent trial = new LargeContent(backend);
      trial.changeOneProperty(Integer.parseInt(args[2]));
      trial.commitAtOnce(Integer.parseInt(args[1]));
    }
  }

  /** Half of the nodes are children of one folder, and half lie in small folders. */
  private void commitAtOnce(int nodes) throws CommitFailedException {
    long start = System.nanoTime();
    NodeState before = store.getRoot();
    NodeBuilder root = before.builder();
    for (int i = 0; i < nodes / 2; i++) {
      fill(root.child("flat").child("n" + i), i);
      fill(root.child("tree").child("f" + i / PER_FOLDER).child("n" + i), i);
    }
    CommitHook nothingShowsYet =
        (base, after, info) -> {
          store.publish();
          try (BundlorNodeStore reader = backend.openReadOnly()) {
            assertThat(Events.between(before, store.getRoot())).isEmpty();
            assertThat(reader.getRoot().getChildNodeNames()).containsExactly("hot");
          }
          assertThat(Events.between(base, after)).containsExactly("+ /flat", "+ /tree");
          return after.builder().setProperty("hooked", true).getNodeState();
        };
    NodeState merged = store.merge(root, nothingShowsYet, CommitInfo.EMPTY);
    report("one commit of %,d nodes: %.1f s", nodes, seconds(start));

    assertThat(Events.between(before, merged)).hasSize(3);
    store.close();
    NodeState cold = backend.openReadOnly().getRoot();
    long expectedSum = (long) (nodes / 2) * (nodes / 2 - 1) / 2;
    start = System.nanoTime();
    assertThat(sum(cold.getChildNode("flat"))).isEqualTo(expectedSum);
    report("listing %,d children: %.1f s", nodes / 2, seconds(start));
    assertThat(sum(cold.getChildNode("tree"))).isEqualTo(expectedSum);
  }

  private void changeOneProperty(int changes) {
    int round = changes / 5;
    for (int done = 0; done < changes; done += round) {
      long start = System.nanoTime();
      for (long i = done; i < done + round; i++) {
        long value = i;
        commit(store, root -> root.child("hot").setProperty("n", value));
      }
      double write = seconds(start) / round;
      store.publish();
      int bytes = backend.documents.find(Table.NODES, "1:/hot").size();
      assertThat(bytes).isLessThan(32_000);
      try (BundlorNodeStore reader = backend.openReadOnly()) {
        start = System.nanoTime();
        assertThat(reader.getRoot().getChildNode("hot").getLong("n")).isEqualTo(done + round - 1);
        report(
            "after %,d changes: %.2f ms a change, %.2f ms a cold read, %,d bytes",
            done + round, 1000 * write, 1000 * seconds(start), bytes);
      }
    }
  }

  private static void fill(NodeBuilder node, long number) {
    node.setProperty("jcr:primaryType", "oak:Unstructured", Type.NAME).setProperty("n", number);
  }

  private static long sum(NodeState node) {
    long sum = node.getLong("n");
    for (ChildNodeEntry child : node.getChildNodeEntries()) {
      sum += sum(child.getNodeState());
    }
    return sum;
  }

  private static double seconds(long start) {
    return (System.nanoTime() - start) / 1e9;
  }

  @FormatMethod
  private static void report(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
