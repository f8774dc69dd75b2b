package org.bundlor.it.contract;

import java.util.ArrayList;
import java.util.List;
import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStateDiff;

/** Everything that a diff reports, as sorted lines. A repeated event shows twice. */
record Events(String path, List<String> lines) implements NodeStateDiff {
  static List<String> between(NodeState before, NodeState after) {
    List<String> lines = new ArrayList<>();
    after.compareAgainstBaseState(before, new Events("", lines));
    return lines.stream().sorted().toList();
  }

  @Override
  public boolean propertyAdded(PropertyState after) {
    return lines.add("+ " + path + "/@" + after);
  }

  @Override
  public boolean propertyChanged(PropertyState before, PropertyState after) {
    return lines.add("^ " + path + "/@" + before + " to " + after);
  }

  @Override
  public boolean propertyDeleted(PropertyState before) {
    return lines.add("- " + path + "/@" + before);
  }

  @Override
  public boolean childNodeAdded(String name, NodeState after) {
    return lines.add("+ " + path + "/" + name);
  }

  @Override
  public boolean childNodeChanged(String name, NodeState before, NodeState after) {
    return after.compareAgainstBaseState(before, new Events(path + "/" + name, lines));
  }

  @Override
  public boolean childNodeDeleted(String name, NodeState before) {
    return lines.add("- " + path + "/" + name);
  }
}
