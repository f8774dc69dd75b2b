package org.bundlor.benchmarks.store;

import static org.bundlor.testing.Assets.words;
import static org.bundlor.testing.Trees.typed;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.bundlor.testing.Assets;
import org.bundlor.testing.Trees;

/** Seeded content, as numbered items that are added in order. */
enum Shape {
  /** Thirteen nodes in four documents, a hundred to a folder. */
  ASSETS(Assets.RULES, "/jcr:content/metadata", "") {
    @Override
    String path(int number) {
      return Assets.path(number);
    }

    @Override
    void add(NodeBuilder root, int number) {
      new Assets(1).add(root, number);
    }

    @Override
    List<String> subtrees(int items) {
      return IntStream.range(0, Math.min(items, 7700) / Assets.PER_FOLDER)
          .mapToObj(folder -> PathUtils.getParentPath(path(folder * Assets.PER_FOLDER)))
          .toList();
    }
  },

  /** Pages of 5 to 15 nodes in one document, each with up to ten pages below it. */
  PAGES(Map.of("app:Page", List.of("jcr:content/**")), "/jcr:content", "/jcr:content") {
    @Override
    String path(int number) {
      return number == 0 ? "/content/site" : path((number - 1) / 10) + "/page-" + number;
    }

    @Override
    void add(NodeBuilder root, int number) {
      var random = new SplittableRandom(number);
      NodeBuilder page = typed(Trees.create(root, path(number)), "app:Page");
      NodeBuilder content = typed(page.child("jcr:content"), "nt:unstructured");
      content.setProperty("jcr:title", words(random, 4));
      content.setProperty("template", "/conf/templates/" + words(random, 1));
      NodeBuilder main = typed(content.child("main"), "nt:unstructured");
      for (int part = random.nextInt(2, 13); part > 0; part--) {
        typed(main.child("part" + (char) ('a' + part)), "nt:unstructured")
            .setProperty("sling:resourceType", "site/components/" + words(random, 1))
            .setProperty("text", words(random, random.nextInt(5, 80)))
            .setProperty("width", random.nextLong(1, 13));
      }
    }

    @Override
    List<String> subtrees(int items) {
      return List.of(path(0));
    }
  };

  @SuppressWarnings("ImmutableEnumChecker") // Made by Map.of.
  final Map<String, List<String>> rules;

  /** The node of an item that small commits change. */
  final String edited;

  /** The subtree that makes up a whole item. */
  final String whole;

  Shape(Map<String, List<String>> rules, String edited, String whole) {
    this.rules = rules;
    this.edited = edited;
    this.whole = whole;
  }

  abstract String path(int number);

  abstract void add(NodeBuilder root, int number);

  /** Subtrees that together hold about 100,000 nodes, if that many items do. */
  abstract List<String> subtrees(int items);
}
