package org.bundlor.benchmarks;

import static org.bundlor.testing.Assets.words;
import static org.bundlor.testing.OakStores.commit;
import static org.bundlor.testing.Trees.typed;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ObjIntConsumer;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Trees;

/** The seeded content of the benchmark repositories. */
final class Shapes {
  private static final long SEED = 1;
  private static final int PER_COMMIT = 100;
  private static final int HOT_ASSETS = 100;
  private static final int HOT_COMMITS = 150;

  private Shapes() {}

  static void addAssets(DocumentNodeStore store, int from, int to) {
    if (from == 0) {
      OakStores.setRules(store, Assets.RULES);
    }
    new Assets(SEED).populate(store, from, to, PER_COMMIT);
  }

  /** Pages of four small nodes each, none of them bundled, in a hundred sites. */
  static void addPages(DocumentNodeStore store, int count) {
    var random = new SplittableRandom(SEED);
    inCommits(
        store,
        count,
        1,
        PER_COMMIT,
        (root, number) -> {
          int section = number / PER_COMMIT;
          String path =
              "/content/sites/site%02d/section-%d/page-%d"
                  .formatted(section % 100, section, number);
          NodeBuilder page = typed(Trees.create(root, path), "app:Page");
          NodeBuilder content = typed(page.child("jcr:content"), "nt:unstructured");
          content.setProperty("jcr:title", words(random, 4));
          content.setProperty("template", "/conf/templates/" + words(random, 1));
          content.setProperty(":childOrder", List.of("text", "image"), Type.NAMES);
          typed(content.child("text"), "nt:unstructured").setProperty("text", words(random, 20));
          typed(content.child("image"), "nt:unstructured")
              .setProperty("fileReference", Assets.path(random.nextInt(count)))
              .setProperty("width", random.nextLong(100, 2000));
        });
  }

  /**
   * Ages a repository of assets: three edits of every fourth, one of them through branches; every
   * tenth removed; a hundred edited until they split; and two hidden index nodes for each.
   */
  static void wear(DocumentNodeStore store, int assets) {
    var random = new SplittableRandom(SEED);
    for (int perCommit : new int[] {PER_COMMIT, PER_COMMIT, 5000}) {
      inCommits(store, assets, 4, perCommit, (root, number) -> edit(root, number, random));
    }
    inCommits(
        store,
        assets,
        10,
        PER_COMMIT,
        (root, n) -> Trees.create(root, Assets.path(n + 5)).remove());
    inCommits(
        store,
        assets,
        1,
        PER_COMMIT * 2,
        (root, number) -> {
          Trees.create(root, "/oak:index/status/:index/published" + Assets.path(number))
              .setProperty("match", true);
          Trees.create(root, "/oak:index/text/:data/s%04d/b%d".formatted(number / 100, number))
              .setProperty("block", words(random, 100));
        });
    heat(store, assets);
  }

  /** Edits a few assets so often that their present values end up in split documents. */
  static void heat(DocumentNodeStore store, int assets) {
    var random = new SplittableRandom(SEED);
    int step = Math.max(1, assets / HOT_ASSETS / 10) * 10;
    for (int i = 0; i < HOT_COMMITS; i++) {
      inCommits(store, assets, step, HOT_ASSETS, (root, number) -> edit(root, number, random));
    }
    store.runBackgroundOperations();
  }

  private static void edit(NodeBuilder root, int number, SplittableRandom random) {
    Trees.create(root, Assets.path(number) + "/jcr:content/metadata")
        .setProperty("description", words(random, 24))
        .setProperty("size", random.nextLong(10_000, 20_000_000));
  }

  private static void inCommits(
      DocumentNodeStore store, int end, int step, int perCommit, ObjIntConsumer<NodeBuilder> work) {
    for (int next = 0; next < end; next += step * perCommit) {
      int first = next;
      commit(
          store,
          root -> {
            for (int n = first; n < Math.min(end, first + step * perCommit); n += step) {
              work.accept(root, n);
            }
          });
    }
  }
}
