package org.bundlor.lucene;

import static org.apache.jackrabbit.oak.plugins.index.IndexConstants.ASYNC_PROPERTY_NAME;

import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.apache.jackrabbit.oak.plugins.index.IndexUtils;
import org.apache.jackrabbit.oak.plugins.memory.EmptyNodeState;
import org.apache.jackrabbit.oak.plugins.tree.factories.TreeFactory;
import org.apache.jackrabbit.oak.spi.state.ChildNodeEntry;
import org.apache.jackrabbit.oak.spi.state.EqualsDiff;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStateUtils;
import org.bundlor.api.BundlorException;
import org.bundlor.api.index.IndexDefinition;

/** Operations on the nodes of index definitions. */
final class Definitions {
  private static final String PREVIOUS_LANE = "async-previous";
  private static final Set<String> KEPT_HIDDEN_PROPERTIES = Set.of(":childOrder", ":version");

  /** These describe the state of one built index. */
  private static final List<String> STATE_PROPERTIES =
      List.of("reindex", "reindexCount", "refresh", "corrupt", "indexImportState", PREVIOUS_LANE);

  private Definitions() {}

  /** A copy in memory of what the author wrote: no index data, no flags, and the real lane. */
  static NodeState bare(NodeState definition) {
    NodeBuilder bare = EmptyNodeState.EMPTY_NODE.builder();
    copyVisible(definition, bare);
    // An import by Oak that is under way, or was killed, parks the index on a temporary lane.
    PropertyState previous = definition.getProperty(PREVIOUS_LANE);
    String lane = definition.getString(ASYNC_PROPERTY_NAME);
    if (previous != null && lane != null && lane.startsWith("temp-")) {
      if (previous.isArray()) {
        bare.setProperty(ASYNC_PROPERTY_NAME, previous.getValue(Type.STRINGS), Type.STRINGS);
      } else if (previous.getValue(Type.STRING).equals("none")) {
        bare.removeProperty(ASYNC_PROPERTY_NAME);
      } else {
        bare.setProperty(ASYNC_PROPERTY_NAME, previous.getValue(Type.STRING));
      }
    }
    STATE_PROPERTIES.forEach(bare::removeProperty);
    return bare.getNodeState();
  }

  /** Whether two versions differ in nothing but what indexing itself writes. */
  static boolean isUnedited(NodeState before, NodeState after) {
    return before.exists() == after.exists() && EqualsDiff.equals(edited(before), edited(after));
  }

  /** The asynchronous lane that keeps the index up to date. */
  static String lane(IndexDefinition definition) {
    String lane;
    try {
      lane = IndexUtils.getAsyncLaneName(bare(definition.node()), definition.path());
    } catch (IllegalArgumentException notExactlyOne) {
      lane = null;
    }
    if (lane == null || !lane.endsWith("async")) {
      throw new BundlorException(
          ("The index %s names no asynchronous lane, so it could not catch up with later changes."
                  + " Give its definition exactly one, such as \"async\": \"async\".")
              .formatted(definition.path()));
    }
    return lane;
  }

  /** The builder at a path, which need not exist. */
  static NodeBuilder at(NodeBuilder root, String path) {
    NodeBuilder node = root;
    for (String name : PathUtils.elements(path)) {
      node = node.getChildNode(name);
    }
    return node;
  }

  /** Adds or replaces a definition, and keeps its parent's child order complete. */
  static NodeBuilder put(NodeBuilder root, String path, NodeState definition) {
    NodeBuilder parent = at(root, PathUtils.getParentPath(path));
    String name = PathUtils.getName(path);
    if (!parent.hasChildNode(name)) {
      TreeFactory.createTree(parent).addChild(name);
    }
    return parent.setChildNode(name, definition);
  }

  /**
   * Gives the files in a definition, such as a list of stop words, the identifiers that they have
   * in the definition it replaces, or else new ones: a copied one would exist twice.
   */
  static void assignIdentifiers(NodeBuilder node, NodeState replaced) {
    if (node.hasProperty("jcr:uuid") || "nt:resource".equals(node.getName("jcr:primaryType"))) {
      String kept = replaced.getString("jcr:uuid");
      node.setProperty("jcr:uuid", kept == null ? UUID.randomUUID().toString() : kept);
    }
    for (String name : node.getChildNodeNames()) {
      assignIdentifiers(node.getChildNode(name), replaced.getChildNode(name));
    }
  }

  private static NodeState edited(NodeState definition) {
    NodeBuilder edited = bare(definition).builder();
    List.of("seed", ":version", ":childOrder").forEach(edited::removeProperty);
    edited.getChildNode("facets").remove();
    return edited.getNodeState();
  }

  private static void copyVisible(NodeState from, NodeBuilder to) {
    for (PropertyState property : from.getProperties()) {
      String name = property.getName();
      if (!NodeStateUtils.isHidden(name) || KEPT_HIDDEN_PROPERTIES.contains(name)) {
        to.setProperty(property);
      }
    }
    for (ChildNodeEntry child : from.getChildNodeEntries()) {
      if (!NodeStateUtils.isHidden(child.getName())) {
        copyVisible(child.getNodeState(), to.child(child.getName()));
      }
    }
  }
}
