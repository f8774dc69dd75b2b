package org.bundlor.it.bundling;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStateUtils;
import org.bundlor.api.Progress;
import org.bundlor.format.Fields;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.cluster.Repositories;
import org.bundlor.impl.gc.RevisionCollector;
import org.bundlor.impl.gc.RevisionReport;
import org.bundlor.impl.rebundle.RebundleReport;
import org.bundlor.impl.rebundle.Rebundler;
import org.bundlor.it.Member;
import org.bundlor.rules.LayeredRules;

/** The job and its surroundings, on a Bundlor member of a repository without indexing lanes. */
final class Rebundling {
  private Rebundling() {}

  static RebundleReport run(Member member, String path) {
    return run(member, path, Progress.NONE);
  }

  static RebundleReport run(Member member, String path, Progress progress) {
    return new Rebundler(store(member), new LayeredRules(), progress)
        .run(path, (lane, alone) -> {}, Duration.ZERO);
  }

  static RebundleReport dryRun(Member member, String path) {
    return new Rebundler(store(member), new LayeredRules(), Progress.NONE).dryRun(path);
  }

  /** Collects all that has been published. No other member may be running. */
  static RevisionReport collect(Member member) {
    member.runBackgroundWork();
    var documents = store(member).documents();
    long newest = Repositories.root(documents).vector(Fields.LAST_REV).newestTimestamp();
    while (documents.currentTimeMillis() <= newest) {
      Thread.onSpinWait();
    }
    return new RevisionCollector(documents, Duration.ZERO)
        .collect(Duration.ZERO, false, Progress.NONE);
  }

  /** For each node at and below a path, whether it has a document of its own. */
  static Map<String, Boolean> layout(Member member, String path) {
    Map<String, Boolean> layout = new TreeMap<>();
    addLayout(store(member), path, "", NodeStateUtils.getNode(member.root(), path), layout);
    return layout;
  }

  static long liveDocuments(Member member, String path) {
    return layout(member, path).values().stream().filter(own -> own).count();
  }

  static Progress afterNodes(long nodes, Runnable action, Consumer<String> notes) {
    return new Progress() {
      private long seen;

      @Override
      public void phase(String name, String unit, long total) {}

      @Override
      public void advance(long count) {
        if (count > 0 && (seen += count) == nodes) {
          action.run();
        }
      }

      @Override
      public void note(String message) {
        notes.accept(message);
      }
    };
  }

  static BundlorNodeStore store(Member member) {
    return (BundlorNodeStore) member.store();
  }

  private static void addLayout(
      BundlorNodeStore store, String top, String path, NodeState node, Map<String, Boolean> into) {
    into.put(path, !store.locate(PathUtils.concat(top, path)).orElseThrow().isBundled());
    for (String name : node.getChildNodeNames()) {
      addLayout(store, top, PathUtils.concat(path, name), node.getChildNode(name), into);
    }
  }
}
