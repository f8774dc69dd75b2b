package org.bundlor.api.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.apache.jackrabbit.oak.spi.state.ChildNodeEntry;
import org.apache.jackrabbit.oak.spi.state.NodeState;

/**
 * Finds the node names in a definition's aggregates, relative properties and functions, without
 * loading Lucene. oak-run loses content from a flat file that was sorted with more or fewer names
 * than it derives itself, so this follows Oak even where Oak overlooks one.
 */
final class RelativeNames {
  private static final String ALL_PROPERTIES = "^[^\\/]*$";
  private static final List<String> PROPERTY_LISTS =
      List.of("includePropertyNames", "excludePropertyNames", "orderedProps");

  private final NodeState definition;
  private final SortedSet<String> names = new TreeSet<>();

  private RelativeNames(NodeState definition) {
    this.definition = definition;
  }

  static SortedSet<String> of(NodeState definition) {
    RelativeNames collector = new RelativeNames(definition);
    if (definition.getBoolean("nodeTypeIndex")) {
      return collector.names;
    }
    if (definition.hasChildNode("indexRules")) {
      collector.addRules();
    } else {
      collector.addDefinitionWithoutRules();
    }
    return collector.names;
  }

  private void addRules() {
    for (ChildNodeEntry rule : definition.getChildNode("indexRules").getChildNodeEntries()) {
      addAggregate(rule.getName());
      addProperties(rule.getNodeState().getChildNode("properties"));
    }
  }

  private void addDefinitionWithoutRules() {
    List<String> types = values(definition, "declaringNodeTypes");
    (types.isEmpty() ? List.of("nt:base") : types).forEach(this::addAggregate);
    PROPERTY_LISTS.forEach(list -> values(definition, list).forEach(this::addPropertyPath));
  }

  private void addAggregate(String nodeType) {
    NodeState aggregate = definition.getChildNode("aggregates").getChildNode(nodeType);
    for (ChildNodeEntry include : aggregate.getChildNodeEntries()) {
      values(include.getNodeState(), "path").forEach(this::addNodePath);
    }
  }

  private void addProperties(NodeState properties) {
    // Oak passes over an entry whose node is named like a property that came before.
    Set<String> defined = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Iterable<String> entries =
        properties.hasProperty(":childOrder")
            ? values(properties, ":childOrder")
            : properties.getChildNodeNames();
    for (String entry : entries) {
      NodeState property = properties.getChildNode(entry);
      if (!property.exists() || defined.contains(entry)) {
        continue;
      }
      List<String> stated = values(property, "name");
      String function = property.getString("function");
      if (function == null) {
        String name = stated.isEmpty() ? entry : stated.get(0);
        addPropertyPath(name);
        if (!property.getBoolean("isRegexp")) {
          defined.add(name);
        }
      } else {
        relativeOperands(function)
            .forEach(operand -> addPropertyPath(stated.isEmpty() ? operand : stated.get(0)));
      }
    }
  }

  /** Reads both spellings: {@code lower([a/b])} and {@code fn:lower-case(a/@b)}. */
  private static List<String> relativeOperands(String function) {
    return Arrays.stream(function.split("[(),]", -1))
        .map(operand -> operand.strip().replaceAll("^\\[|]$|@", ""))
        .filter(operand -> operand.contains("/"))
        .toList();
  }

  private void addPropertyPath(String path) {
    if (!path.startsWith("/") && !path.equals(ALL_PROPERTIES) && path.contains("/")) {
      addNodePath(path.substring(0, path.lastIndexOf('/')));
    }
  }

  private void addNodePath(String path) {
    for (String name : PathUtils.elements(path)) {
      if (!name.equals("*")) {
        names.add(name);
      }
    }
  }

  private static List<String> values(NodeState node, String name) {
    List<String> values = new ArrayList<>();
    PropertyState property = node.getProperty(name);
    if (property != null) {
      property.getValue(Type.STRINGS).forEach(values::add);
    }
    return values;
  }
}
