package org.bundlor.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.io.IOUtils;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.apache.jackrabbit.oak.spi.state.ChildNodeEntry;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;

/**
 * Compares trees by reading every node. It never asks a state for equality or a diff, since those
 * take short cuts that are themselves under test.
 */
public final class Trees {
  private static final int REPORTED_DIFFERENCES = 20;

  private Trees() {}

  /** The builder at a path, with any missing nodes on the way added. */
  public static NodeBuilder create(NodeBuilder root, String path) {
    NodeBuilder node = root;
    for (String name : PathUtils.elements(path)) {
      node = node.child(name);
    }
    return node;
  }

  public static NodeBuilder typed(NodeBuilder node, String type) {
    return node.setProperty("jcr:primaryType", type, Type.NAME);
  }

  /** Fails, naming the paths, unless both have the same nodes, properties, types and values. */
  public static void assertSame(NodeState expected, NodeState actual) {
    List<String> differences = differences(expected, actual);
    if (!differences.isEmpty()) {
      throw new AssertionError("The trees differ:\n" + String.join("\n", differences));
    }
  }

  /** The first differences between two trees, one line each. Binaries compare by content. */
  public static List<String> differences(NodeState expected, NodeState actual) {
    var differences = new ArrayList<String>();
    compare("/", expected, actual, differences);
    return differences;
  }

  /** The properties of every node as text, by path below the given node. */
  public static SortedMap<String, Map<String, String>> flatten(NodeState root) {
    var nodes = new TreeMap<String, Map<String, String>>();
    flatten("/", root, nodes);
    return nodes;
  }

  /** The number of nodes in a tree, with its root. */
  public static long count(NodeState root) {
    long count = 1;
    for (ChildNodeEntry child : root.getChildNodeEntries()) {
      count += count(child.getNodeState());
    }
    return count;
  }

  private static void flatten(String path, NodeState node, Map<String, Map<String, String>> into) {
    into.put(path, properties(node));
    children(node).forEach((name, child) -> flatten(PathUtils.concat(path, name), child, into));
  }

  private static void compare(
      String path, NodeState expected, NodeState actual, List<String> differences) {
    if (differences.size() >= REPORTED_DIFFERENCES) {
      return;
    }
    if (expected.exists() != actual.exists()) {
      differences.add(path + (expected.exists() ? " is missing" : " should not exist"));
      return;
    }
    Map<String, String> expectedProperties = properties(expected);
    Map<String, String> actualProperties = properties(actual);
    if (!expectedProperties.equals(actualProperties)) {
      differences.add("%s has %s, not %s".formatted(path, actualProperties, expectedProperties));
    }
    Map<String, NodeState> listed = children(actual);
    children(expected)
        .forEach(
            (name, child) -> {
              String childPath = PathUtils.concat(path, name);
              // Listing and lookup by name are separate code in a store, so both are checked.
              NodeState lookedUp = actual.getChildNode(name);
              if (listed.remove(name) == null && lookedUp.exists()) {
                differences.add(childPath + " exists but is not listed");
              }
              compare(childPath, child, lookedUp, differences);
            });
    listed.keySet().stream()
        .limit(REPORTED_DIFFERENCES)
        .forEach(name -> differences.add(PathUtils.concat(path, name) + " should not exist"));
  }

  private static Map<String, NodeState> children(NodeState node) {
    var children = new TreeMap<String, NodeState>();
    for (ChildNodeEntry child : node.getChildNodeEntries()) {
      if (children.put(child.getName(), child.getNodeState()) != null) {
        throw new AssertionError("The child " + child.getName() + " is listed twice");
      }
    }
    return children;
  }

  private static Map<String, String> properties(NodeState node) {
    var properties = new TreeMap<String, String>();
    for (PropertyState property : node.getProperties()) {
      var text = new StringBuilder(property.getType().toString());
      for (int i = 0; i < property.count(); i++) {
        String value =
            property.getType().tag() == Type.BINARY.tag()
                ? digest(property.getValue(Type.BINARY, i))
                : property.getValue(Type.STRING, i);
        text.append(" <").append(value).append('>');
      }
      properties.put(property.getName(), text.toString());
    }
    return properties;
  }

  private static String digest(Blob blob) {
    try (InputStream content = blob.getNewStream()) {
      MessageDigest sha = MessageDigest.getInstance("SHA-256");
      IOUtils.consume(new DigestInputStream(content, sha));
      return blob.length() + " bytes, " + HexFormat.of().formatHex(sha.digest());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
