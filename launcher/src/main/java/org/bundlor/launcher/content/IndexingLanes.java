package org.bundlor.launcher.content;

import java.util.Set;
import java.util.TreeSet;
import org.apache.jackrabbit.oak.plugins.index.AsyncIndexUpdate;
import org.apache.jackrabbit.oak.plugins.index.IndexConstants;
import org.apache.jackrabbit.oak.plugins.index.IndexUtils;
import org.apache.jackrabbit.oak.spi.state.ChildNodeEntry;
import org.apache.jackrabbit.oak.spi.state.NodeState;

/** Finds the lanes on which a running member would update the asynchronous indexes. */
public final class IndexingLanes {
  private IndexingLanes() {}

  public static Set<String> of(NodeState root) {
    Set<String> lanes = new TreeSet<>();
    for (ChildNodeEntry index : root.getChildNode("oak:index").getChildNodeEntries()) {
      String lane = IndexUtils.getAsyncLaneName(index.getNodeState(), index.getName());
      if (lane != null
          && AsyncIndexUpdate.isAsyncLaneName(lane)
          && !lane.equals(IndexConstants.ASYNC_REINDEX_VALUE)) {
        lanes.add(lane);
      }
    }
    return lanes;
  }
}
