package org.bundlor.it.suites;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bundlor.api.bundling.BundlingRule;
import org.bundlor.api.bundling.RuleSet;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.BundlePattern;
import org.bundlor.format.Fields;
import org.bundlor.format.IdRange;

/** Rules that bundle what the suites create, and leave some of it outside of the bundles. */
final class Patterns {
  /**
   * The nodes without a type are the entries of indexes. Bundling those of the built-in types, and
   * the types themselves, also makes each test's new repository far cheaper.
   */
  static final RuleSet FOR_JCR =
      rules(
          Map.of(
              "nt:file",
              List.of("jcr:content"),
              "nt:folder",
              List.of("*"),
              "nt:unstructured",
              List.of("*", "node1/**"),
              // Overrides "*" where the observation tests add a thousand children one by one.
              "mix:test",
              List.of("n1/**", "n2"),
              "oak:Unstructured",
              List.of("*/*"),
              "rep:ACL",
              List.of("**"),
              "rep:Privileges",
              List.of("**"),
              "rep:User",
              List.of("**"),
              "rep:NodeType",
              List.of("**"),
              "nt:base",
              List.of(
                  "test",
                  "testroot",
                  "jcr:system/jcr:nodeTypes/**",
                  "jcr:system/rep:privileges/**")));

  /** Most of oak-it's nodes have no type. */
  static final RuleSet FOR_SPI = rules(Map.of("nt:base", List.of("*")));

  private static final IdRange TOP_LEVEL = new IdRange("1:/", "1:0");
  private static final Set<String> INITIAL_CONTENT =
      Set.of("/jcr:system", "/oak:index", "/rep:security", "/:async", "/:clusterConfig");

  private Patterns() {}

  /** Counts the markers of bundled nodes, in the documents of top-level nodes that tests made. */
  static long bundledNodesIn(DocumentStore documents) {
    return documents.query(Table.NODES, TOP_LEVEL, 100).stream()
        .filter(document -> !INITIAL_CONTENT.contains(document.path()))
        .flatMap(document -> document.fieldSizes().keySet().stream())
        .filter(field -> field.endsWith(Fields.SELF_PATH))
        .count();
  }

  private static RuleSet rules(Map<String, List<String>> byType) {
    return new RuleSet(
        byType.keySet().stream()
            .map(type -> new BundlingRule(type, BundlePattern.of(byType.get(type)), "suites"))
            .collect(toMap(BundlingRule::nodeType, rule -> rule)));
  }
}
