package org.bundlor.it.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.it.Member;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;

/**
 * The commits of the soak. A run has a node below the root, and in it a lane for each thread. A
 * commit depends only on its lane and number, so a {@link Ledger} can replay what was acknowledged.
 *
 * <p>Each commit spans several documents: it adds a bundled file with an unbundled child, changes
 * one, removes an older one and counts in two places. Some also store a binary, some go through a
 * branch, and some raise a counter that all lanes share.
 */
record Load(Member member, String run, Consumer<String> report) {
  static final String ACKNOWLEDGED = "+";
  static final String FAILED = "-";
  static final String STOPPED = "?";

  static final int WITH_BINARY = 6;
  static final int WITH_BRANCH = 24;
  private static final int WITH_SHARED_COUNTER = 5;
  private static final int KEPT_FOR_GOOD = 16;

  /** Adds the run's node, and the bundling rules if they are missing. */
  void prepare() {
    if (!member.root().hasChildNode("jcr:system")) {
      OakStores.setRules(member.store(), Assets.RULES);
    }
    member.commit(root -> prepare(root.child(run)));
    member.runBackgroundWork();
  }

  static void prepare(NodeBuilder run) {
    run.child("lanes");
    run.child("mirror");
    run.child("shared");
  }

  /** Tries one commit and reports what the store said. False if the store has stopped for good. */
  boolean attempt(String lane, int number) {
    long start = System.nanoTime();
    try {
      NodeBuilder root = member.root().builder();
      change(root.child(run), lane, number, member::spillToBranch);
      member.store().merge(root, (before, after, info) -> hook(after, number), CommitInfo.EMPTY);
      tell(ACKNOWLEDGED, lane, number, (System.nanoTime() - start) / 1000);
      return true;
    } catch (CommitFailedException | IOException | RuntimeException e) {
      boolean running = isRunning();
      tell(running ? FAILED : STOPPED, lane, number, e);
      return running;
    }
  }

  static void change(NodeBuilder run, String lane, int number, Consumer<NodeBuilder> spill)
      throws IOException {
    NodeBuilder items = run.child("lanes").child(lane).setProperty("last", (long) number);
    NodeBuilder file =
        items.child("f" + number).setProperty("jcr:primaryType", "nt:file", Type.NAME);
    NodeBuilder content = file.child("jcr:content").setProperty("text", lane + " " + number);
    content.child("outside").setProperty("number", (long) number);
    if (number % WITH_BINARY == 0) {
      byte[] text = (lane + number).repeat(1500).getBytes(UTF_8);
      content.setProperty("jcr:data", run.createBlob(new ByteArrayInputStream(text)));
    }
    if (number % WITH_BRANCH == 0) {
      spill.accept(file.setProperty("spilled", true));
    }
    if (items.hasChildNode("f" + (number - 1))) {
      items.child("f" + (number - 1)).child("jcr:content").setProperty("next", (long) number);
    }
    if (number % KEPT_FOR_GOOD != 0) {
      items.getChildNode("f" + (number - 4)).remove();
    }
    increment(run.child("mirror").child(lane));
  }

  static void changeShared(NodeBuilder run, int number) {
    // Members take turns at the counter, so in a long run its queue would be all that is measured.
    if (number % (number < 50 ? WITH_SHARED_COUNTER : 20 * WITH_SHARED_COUNTER + 1) == 0) {
      increment(run.child("shared"));
    }
  }

  /** As a hook, the shared counter is read afresh whenever the store tries again. */
  private NodeState hook(NodeState after, int number) {
    NodeBuilder root = after.builder();
    changeShared(root.child(run), number);
    return root.getNodeState();
  }

  private static void increment(NodeBuilder node) {
    node.setProperty("count", node.getNodeState().getLong("count") + 1);
  }

  private boolean isRunning() {
    try {
      return member.root().exists();
    } catch (RuntimeException stopped) {
      return false;
    }
  }

  private void tell(String outcome, String lane, int number, Object detail) {
    report.accept(outcome + " " + lane + " " + number + " " + detail.toString().replace('\n', ' '));
  }
}
