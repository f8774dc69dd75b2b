package org.bundlor.rules;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.spi.state.ChildNodeEntry;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.bundling.BundlingRule;
import org.bundlor.api.bundling.BundlingRules;
import org.bundlor.api.bundling.RuleSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rules of all sources. For each node type a configured rule wins, then the {@link
 * RuleLocation}s in their order. A disabled rule wins like any other, and so switches off the
 * weaker ones.
 */
public final class LayeredRules implements BundlingRules {
  private static final Logger LOG = LoggerFactory.getLogger(LayeredRules.class);

  private record Answer(List<BundlingRule> configured, List<NodeState> locations, RuleSet rules) {}

  /** Sorted, so that of two configurations for one type the same one wins after a restart. */
  private final SortedMap<String, BundlingRule> configuredBySource = new TreeMap<>();

  private volatile List<BundlingRule> configured = List.of();
  private volatile @Nullable Answer last;

  /** Adds a rule from outside the repository, in place of an earlier one of the same source. */
  public synchronized void configure(BundlingRule rule) {
    configuredBySource.put(rule.source(), rule);
    configured = List.copyOf(configuredBySource.values());
  }

  public synchronized void unconfigure(String source) {
    configuredBySource.remove(source);
    configured = List.copyOf(configuredBySource.values());
  }

  @Override
  public RuleSet rulesAt(NodeState root) {
    List<BundlingRule> outside = configured;
    List<NodeState> locations =
        Arrays.stream(RuleLocation.values()).map(at -> at.in(root)).toList();
    Answer known = last;
    RuleSet rules =
        known != null && known.configured.equals(outside) && known.locations.equals(locations)
            ? known.rules
            : strongest(all(outside, root));
    // The newest states are kept, because old revisions get collected.
    last = new Answer(outside, locations, rules);
    return rules;
  }

  @Override
  public void validate(NodeState rootBefore, NodeState rootAfter) throws CommitFailedException {
    for (RuleLocation location : RuleLocation.values()) {
      NodeState before = location.in(rootBefore);
      NodeState after = location.in(rootAfter);
      if (!after.exists() || after.equals(before)) {
        continue;
      }
      for (ChildNodeEntry rule : RuleLocation.ruleNodes(after)) {
        // A bad rule that Oak let in must not stand in the way of changing the others.
        if (!rule.getNodeState().equals(before.getChildNode(rule.getName()))) {
          check(location, rule);
        }
      }
    }
  }

  private static void check(RuleLocation location, ChildNodeEntry rule)
      throws CommitFailedException {
    try {
      location.read(rule);
    } catch (IllegalArgumentException e) {
      throw new CommitFailedException(
          CommitFailedException.CONSTRAINT,
          0,
          "The bundling rule %s was not saved. %s."
              .formatted(location.pathOf(rule.getName()), e.getMessage()));
    }
  }

  private static List<BundlingRule> all(List<BundlingRule> outside, NodeState root) {
    List<BundlingRule> rules = new ArrayList<>(outside);
    for (RuleLocation location : RuleLocation.values()) {
      for (ChildNodeEntry rule : RuleLocation.ruleNodes(location.in(root))) {
        try {
          rules.add(location.read(rule));
        } catch (IllegalArgumentException e) {
          LOG.warn(
              "The bundling rule {} is ignored. {}.",
              location.pathOf(rule.getName()),
              e.getMessage());
        }
      }
    }
    return rules;
  }

  private static RuleSet strongest(List<BundlingRule> strongerFirst) {
    Map<String, BundlingRule> byNodeType = new HashMap<>();
    for (BundlingRule rule : strongerFirst) {
      BundlingRule winner = byNodeType.putIfAbsent(rule.nodeType(), rule);
      if (winner != null) {
        LOG.warn(
            "The bundling rule for {} at {} is shadowed by {}.",
            rule.nodeType(),
            rule.source(),
            winner.source());
      }
    }
    return new RuleSet(byNodeType);
  }
}
