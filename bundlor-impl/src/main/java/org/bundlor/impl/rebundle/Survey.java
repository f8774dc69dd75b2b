package org.bundlor.impl.rebundle;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.jackrabbit.oak.spi.state.ChildNodeEntry;
import org.bundlor.api.Progress;
import org.bundlor.api.bundling.BundlingRule;

/**
 * Walks a subtree, and hands on the nodes that need another pattern, a commit's worth at a time.
 */
final class Survey {
  /**
   * Small enough that another member's save seldom meets a commit, and never waits long for one.
   */
  private static final int MOVES_PER_COMMIT = 500;

  private static final int BYTES_PER_COMMIT = 2 << 20;

  private final Progress progress;
  private final Consumer<List<String>> commit;
  private final List<String> pending = new ArrayList<>();
  private int pendingMoves;
  private long pendingBytes;
  private long nodes;
  private long changed;
  private long documentsRemoved;
  private long documentsAdded;
  private long narrowed;

  /** Gives {@code commit} lists of paths, ancestors first. */
  Survey(Progress progress, Consumer<List<String>> commit) {
    this.progress = progress;
    this.commit = commit;
  }

  RebundleReport run(Planned start) {
    visit(start, false);
    flush();
    return new RebundleReport(nodes, changed, documentsRemoved, documentsAdded, narrowed);
  }

  private void visit(Planned planned, boolean belowNewDocument) {
    progress.advance(1);
    nodes++;
    if (planned.changesPattern()) {
      if (pendingMoves >= MOVES_PER_COMMIT || pendingBytes >= BYTES_PER_COMMIT) {
        flush();
      }
      pending.add(planned.node().path());
      pendingMoves++;
      changed++;
      BundlingRule rule = planned.planner().rules().ruleFor(planned.node());
      narrowed += rule == null || Objects.equals(rule.pattern(), planned.pattern()) ? 0 : 1;
    } else if (planned.documentsSaved() != 0) {
      pendingMoves++;
      pendingBytes += Fit.bytesOf(planned.node().content(), planned.relativePath());
      documentsRemoved += planned.isBundled() ? 1 : 0;
      documentsAdded += planned.isBundled() ? 0 : 1;
    } else if (belowNewDocument && !planned.isBundled()) {
      // It is stamped.
      pendingMoves++;
    }
    for (ChildNodeEntry entry : planned.node().getChildNodeEntries()) {
      Planned child = planned.child(entry);
      if (child != null) {
        visit(child, belowNewDocument || planned.documentsSaved() < 0);
      }
    }
  }

  private void flush() {
    if (!pending.isEmpty()) {
      commit.accept(List.copyOf(pending));
    }
    pending.clear();
    pendingMoves = 0;
    pendingBytes = 0;
  }
}
