package org.bundlor.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The one reader of documents: it finds the nodes and properties that a document holds at a
 * snapshot, as ranges of the stored bytes.
 *
 * <p>Node 0 is the document's own; the others are bundled into it. Markers are not listed as
 * properties. Nodes and properties come in stored order. An instance is reused from one document to
 * the next, by one thread:
 *
 * <pre>{@code
 * if (resolver.resolve(document, snapshot, swept, history)) {
 *   for (int node = 0; node < resolver.nodeCount(); node++) {
 *     for (int p = resolver.firstProperty(node); p >= 0; p = resolver.nextProperty(p)) { ... }
 *   }
 * }
 * }</pre>
 */
public final class Resolver {
  private static final byte[] MARKER_PREFIX = Fields.MARKER_PREFIX.getBytes(UTF_8);
  private static final byte[] PATTERN = Fields.PATTERN.getBytes(UTF_8);
  private static final byte[] SELF_PATH = Fields.SELF_PATH.getBytes(UTF_8);
  private static final byte[] HAS_CHILD_DOCUMENT = Fields.HAS_CHILD_DOCUMENT.getBytes(UTF_8);
  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);
  private static final int FEW_NODES = 16;

  private static final class Property {
    int keyStart;
    int nameStart;
    int nameEnd;
    byte[] valueBuffer = MARKER_PREFIX;
    int value;
    int next;
  }

  private static final class Node {
    int pathStart;
    int pathEnd;
    int first;
    int last;
    boolean exists;
    boolean hasChildDocuments;
  }

  private Property[] properties = {};
  private int propertyCount;
  private Node[] nodes = {};
  private int nodeCount;
  private final Map<ByteBuffer, Node> manyNodes = new HashMap<>();
  private int pattern;
  private boolean strayKeys;
  private byte[] keys = {};
  private @Nullable Visibility visibility;

  /**
   * Reads a main document, and tells whether its node exists.
   *
   * @param swept the root's {@code _sweepRev}, read before the document was fetched
   * @throws FormatException naming the document, if it or one that it refers to is malformed
   */
  public boolean resolve(
      Document document, Snapshot snapshot, RevisionVector swept, History history) {
    try {
      return read(document, new Visibility(document, snapshot, swept, history));
    } catch (FormatException e) {
      throw document.malformed(e.getMessage());
    }
  }

  private boolean read(Document document, Visibility visible) {
    visibility = visible;
    keys = document.buffer();
    propertyCount = 0;
    nodeCount = 0;
    pattern = -1;
    strayKeys = false;
    if (!visible.resolve(document.indexOf(Fields.DELETED)) || isRemoval(visible)) {
      return false;
    }
    for (int field = 0; field < document.fieldCount(); field++) {
      if (document.isProperty(field) && visible.resolve(field)) {
        addProperty(document.fieldStart(field) + 1, document.keyEnd(field), visible);
      }
    }
    Node own = addNode(0, 0);
    own.exists = true;
    own.hasChildDocuments = document.isTrue(Fields.CHILDREN);
    if (pattern < 0) {
      for (int property = 0; property < propertyCount; property++) {
        append(own, property);
      }
    } else {
      unbundle();
    }
    return true;
  }

  /** The revision of the entry that decides a field of a main document, or null if none does. */
  public static @Nullable Revision winner(
      Document document, String field, Snapshot snapshot, RevisionVector swept, History history) {
    return new Visibility(document, snapshot, swept, history).winnerOf(document.indexOf(field));
  }

  public int nodeCount() {
    return nodeCount;
  }

  /** The node's path from the document's own node; empty for node 0. */
  public String relativePath(int node) {
    return unescaped(nodes[node].pathStart, nodes[node].pathEnd);
  }

  /** False if no child of the node has a document of its own; true means maybe. */
  public boolean mayHaveChildDocuments(int node) {
    return nodes[node].hasChildDocuments;
  }

  /** The node's first property, or -1. */
  public int firstProperty(int node) {
    return nodes[node].first;
  }

  /** The next property of the same node, or -1. */
  public int nextProperty(int property) {
    return properties[property].next;
  }

  public String name(int property) {
    return unescaped(nameStart(property), nameEnd(property));
  }

  /** The value's text, as {@link Values} reads it. */
  public String value(int property) {
    return Bson.string(properties[property].valueBuffer, properties[property].value);
  }

  /** The text of the baked pattern list, if the document is a bundle. */
  public @Nullable String pattern() {
    return pattern < 0 ? null : value(pattern);
  }

  /**
   * The array that holds relative paths and names in UTF-8. A range without a backslash is the text
   * itself; any other must be read through {@link #relativePath} or {@link #name}.
   */
  public byte[] keyBuffer() {
    return keys;
  }

  public int relativePathStart(int node) {
    return nodes[node].pathStart;
  }

  public int relativePathEnd(int node) {
    return nodes[node].pathEnd;
  }

  public int nameStart(int property) {
    return properties[property].nameStart;
  }

  public int nameEnd(int property) {
    return properties[property].nameEnd;
  }

  /** The array that holds the value's text in UTF-8: the document's, or a split document's. */
  public byte[] valueBuffer(int property) {
    return properties[property].valueBuffer;
  }

  public int valueStart(int property) {
    return properties[property].value + 4;
  }

  public int valueEnd(int property) {
    Property found = properties[property];
    return found.value + 3 + Bson.int32(found.valueBuffer, found.value);
  }

  /** The name of every field that has a value, as stored: markers and stray keys too. */
  public List<String> fieldsWithValue() {
    return Arrays.stream(properties, 0, propertyCount)
        .map(p -> RecentNames.decode(keys, p.keyStart, p.nameEnd))
        .toList();
  }

  /** Whether keys of a bundled node have outlived it, as a race between Oak members can cause. */
  public boolean hasStrayKeys() {
    return strayKeys;
  }

  /** At which other vectors the last result holds. It says nothing about a read on a branch. */
  public Validity validity() {
    return Objects.requireNonNull(visibility).validity();
  }

  /** Each member's newest trunk change that the last read passed over as never committed. */
  public RevisionVector abandoned() {
    return Objects.requireNonNull(visibility).abandoned();
  }

  private static boolean isRemoval(Visibility deleted) {
    int start = deleted.value + 4;
    int end = start + Bson.int32(deleted.valueBuffer, deleted.value) - 1;
    if (Bson.equal(deleted.valueBuffer, start, end, FALSE)) {
      return false;
    }
    if (Bson.equal(deleted.valueBuffer, start, end, TRUE)) {
      return true;
    }
    throw new FormatException("An entry of _deleted is neither true nor false");
  }

  private void addProperty(int keyStart, int keyEnd, Visibility visible) {
    if (propertyCount == properties.length) {
      properties = Arrays.copyOf(properties, 2 * propertyCount + 16);
      for (int i = propertyCount; i < properties.length; i++) {
        properties[i] = new Property();
      }
    }
    Property property = properties[propertyCount];
    property.keyStart = keyStart;
    property.nameStart = keys[keyStart] == '_' ? keyStart + 1 : keyStart;
    property.nameEnd = keyEnd;
    property.valueBuffer = visible.valueBuffer;
    property.value = visible.value;
    property.next = -1;
    if (Bson.equal(keys, keyStart, keyEnd, PATTERN)) {
      pattern = propertyCount;
    }
    propertyCount++;
  }

  /** Hands each property to the node that its key names, and drops nodes without their marker. */
  private void unbundle() {
    for (int index = 0; index < propertyCount; index++) {
      Property property = properties[index];
      int name = property.nameEnd;
      while (name > property.nameStart && keys[name - 1] != '/') {
        name--;
      }
      boolean bundled = name > property.nameStart;
      Node node = bundled ? bundledNode(property.nameStart, name - 1) : nodes[0];
      property.nameStart = name;
      if (!Bson.equal(
          keys, name, Math.min(name + MARKER_PREFIX.length, property.nameEnd), MARKER_PREFIX)) {
        append(node, index);
      } else if (bundled) {
        node.exists |= Bson.equal(keys, name, property.nameEnd, SELF_PATH);
        node.hasChildDocuments |= Bson.equal(keys, name, property.nameEnd, HAS_CHILD_DOCUMENT);
      }
    }
    manyNodes.clear();
    int kept = 0;
    for (int index = 0; index < nodeCount; index++) {
      Node node = nodes[index];
      if (node.exists) {
        if (index > 0 && (keys[node.pathStart] == '/' || keys[node.pathEnd - 1] == '/')) {
          throw new FormatException("A bundled node has an empty name");
        }
        nodes[index] = nodes[kept];
        nodes[kept++] = node;
      }
    }
    strayKeys = kept < nodeCount;
    nodeCount = kept;
  }

  private Node bundledNode(int start, int end) {
    for (int index = Math.min(nodeCount, FEW_NODES) - 1; index > 0; index--) {
      Node node = nodes[index];
      if (node.pathEnd - node.pathStart == end - start
          && Arrays.equals(keys, start, end, keys, node.pathStart, node.pathEnd)) {
        return node;
      }
    }
    return nodeCount < FEW_NODES
        ? addNode(start, end)
        : manyNodes.computeIfAbsent(
            ByteBuffer.wrap(keys, start, end - start), path -> addNode(start, end));
  }

  private Node addNode(int pathStart, int pathEnd) {
    if (nodeCount == nodes.length) {
      nodes = Arrays.copyOf(nodes, 2 * nodeCount + 4);
      for (int i = nodeCount; i < nodes.length; i++) {
        nodes[i] = new Node();
      }
    }
    Node node = nodes[nodeCount++];
    node.pathStart = pathStart;
    node.pathEnd = pathEnd;
    node.first = -1;
    node.exists = false;
    node.hasChildDocuments = false;
    return node;
  }

  private void append(Node node, int property) {
    if (node.first < 0) {
      node.first = property;
    } else {
      properties[node.last].next = property;
    }
    node.last = property;
  }

  private String unescaped(int start, int end) {
    return Keys.unescapeBackslashes(RecentNames.decode(keys, start, end));
  }
}
