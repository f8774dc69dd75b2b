package org.bundlor.it.soak;

import static org.apache.jackrabbit.oak.plugins.memory.EmptyNodeState.EMPTY_NODE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;

/** What the stores told the lanes of one run, and from that the only tree that they may hold. */
final class Ledger {
  private static final class Lane {
    final BitSet acknowledged = new BitSet();

    /** The commit under way when the process or the store stopped. It alone may go either way. */
    int undecided = 1;
  }

  private final String run;
  private final Map<String, Lane> lanes = new TreeMap<>();
  private final List<String> failures = new ArrayList<>();
  private final List<Long> micros = new ArrayList<>();

  Ledger(String run) {
    this.run = run;
  }

  String run() {
    return run;
  }

  /** Takes one of {@link Load}'s reports. */
  synchronized void note(String report) {
    String[] parts = report.split(" ", 4);
    Lane lane = lanes.computeIfAbsent(parts[1], name -> new Lane());
    int number = Integer.parseInt(parts[2]);
    lane.undecided = parts[0].equals(Load.STOPPED) ? number : number + 1;
    if (parts[0].equals(Load.ACKNOWLEDGED)) {
      lane.acknowledged.set(number);
      micros.add(Long.parseLong(parts[3]));
    } else {
      failures.add(parts[3]);
    }
  }

  synchronized int acknowledged() {
    return micros.size();
  }

  synchronized List<String> failures() {
    return List.copyOf(failures);
  }

  /** The sorted durations, in microseconds, of the commits acknowledged after the first ones. */
  synchronized List<Long> latenciesAfter(int skipped) {
    return micros.stream().skip(skipped).sorted().toList();
  }

  /** The run's tree, with each undecided commit if {@code stored} claims to have it. */
  synchronized NodeState expected(NodeState stored) {
    NodeBuilder model = EMPTY_NODE.builder();
    Load.prepare(model);
    NodeState storedLanes = stored.getChildNode("lanes");
    storedLanes.getChildNodeNames().forEach(name -> lanes.putIfAbsent(name, new Lane()));
    lanes.forEach(
        (name, lane) -> {
          lane.acknowledged.stream().forEach(number -> replay(model, name, number));
          if (storedLanes.getChildNode(name).getLong("last") == lane.undecided) {
            replay(model, name, lane.undecided);
          }
        });
    return model.getNodeState();
  }

  private static void replay(NodeBuilder model, String lane, int number) {
    try {
      Load.change(model, lane, number, node -> {});
      Load.changeShared(model, number);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
