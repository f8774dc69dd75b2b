package org.bundlor.api.bundling;

import java.util.Map;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.jspecify.annotations.Nullable;

/** The rules in force, one for each node type. */
public record RuleSet(Map<String, BundlingRule> byNodeType) {
  public static final RuleSet NONE = new RuleSet(Map.of());

  public RuleSet {
    byNodeType = Map.copyOf(byNodeType);
  }

  /**
   * The enabled rule for a new node: that of its first mixin that has one, else that of its primary
   * type. Types match by exact name. A frozen node counts as what it is a version of.
   */
  public @Nullable BundlingRule ruleFor(NodeState node) {
    if (byNodeType.isEmpty()) {
      return null;
    }
    String type = node.getName("jcr:primaryType");
    boolean frozen = "nt:frozenNode".equals(type);
    for (String mixin : node.getNames(frozen ? "jcr:frozenMixinTypes" : "jcr:mixinTypes")) {
      BundlingRule rule = enabled(mixin);
      if (rule != null) {
        return rule;
      }
    }
    type = frozen ? node.getName("jcr:frozenPrimaryType") : type;
    return enabled(type == null ? "nt:base" : type);
  }

  private @Nullable BundlingRule enabled(String nodeType) {
    BundlingRule rule = byNodeType.get(nodeType);
    return rule == null || rule.pattern() == null ? null : rule;
  }
}
