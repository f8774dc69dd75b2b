package org.bundlor.it.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bundlor.testing.OakStores.commit;

import com.mongodb.client.model.Filters;
import java.util.List;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;

/**
 * A small repository that Oak wrote, with all that makes documents hard to read: bundles, two
 * members, removals, merged and unmerged branches, split documents that the checkpoint needs,
 * hashed ids, hidden nodes, and awkward names and values.
 */
final class WornRepository implements AutoCloseable {
  static final int ASSETS = 400;
  static final int HOT_NODES = 40;
  static final String LONG = ("/" + "long-name-".repeat(12)).repeat(3) + "/hashed";

  final TestMongo mongo = TestMongo.fresh();
  final String checkpoint;
  private final DocumentNodeStore reader;

  WornRepository() {
    DocumentNodeStore first = open(1);
    OakStores.setRules(first, Assets.RULES);
    new Assets(1, 5000).populate(first, 0, 10, 5);
    new Assets(1).populate(first, 10, ASSETS, 5);
    commit(first, WornRepository::addOddities);
    commit(first, root -> Trees.create(root, Assets.path(3)).remove());
    commit(
        first,
        root -> Trees.create(root, Assets.path(4) + "/jcr:content/renditions/web.jpg").remove());
    commit(first, root -> addMany(Trees.create(root, "/content/branch")));
    heat(first, 0, 5);
    first.runBackgroundOperations();

    DocumentNodeStore second = open(2);
    commit(
        second, root -> Trees.create(root, Assets.path(5) + "/jcr:content").setProperty("by", 2));
    second.dispose();
    first.runBackgroundOperations();
    addMany(Trees.create(first.getRoot().builder(), "/content/never-merged"));
    checkpoint = first.checkpoint(Exports.DAY);

    commit(first, root -> Trees.create(root, Assets.path(6)).remove());
    commit(first, root -> addMany(Trees.create(root, "/content/later")));
    heat(first, 5, 110);
    first.runBackgroundOperations();
    first.dispose();
    assertThat(mongo.collection("nodes").countDocuments(Filters.exists("_sdType")))
        .isGreaterThanOrEqualTo(HOT_NODES);
    assertThat(mongo.collection("nodes").countDocuments(Filters.exists("_bc"))).isPositive();
    reader = OakStores.openReadOnly(mongo.uri());
  }

  NodeState root() {
    return reader.retrieve(checkpoint);
  }

  private DocumentNodeStore open(int clusterId) {
    return OakStores.open(
        mongo.uri(), oak -> oak.setClusterId(clusterId).setAsyncDelay(0).setUpdateLimit(1000));
  }

  private static void heat(DocumentNodeStore store, int from, int to) {
    for (int value = from; value < to; value++) {
      String text = "value " + value;
      commit(
          store,
          root -> {
            for (int i = 0; i < HOT_NODES; i++) {
              Trees.create(root, "/content/hot/n" + i).setProperty("p", text);
            }
          });
    }
  }

  private static void addMany(NodeBuilder parent) {
    for (int i = 0; i < 600; i++) {
      parent.child("n" + i).setProperty("i", i);
    }
  }

  private static void addOddities(NodeBuilder root) {
    root.setProperty("onRoot", true);
    for (String name :
        List.of("a", "a-b", "a.b", "a.b0", "a.b2", "aXb", "a b", "😀", "Ａ", "metadata", "\\E(")) {
      Trees.create(root, "/content/" + name + "/x");
    }
    Trees.create(root, "/content/a.b" + LONG + "/child").setProperty("where", "inside");
    Trees.create(root, "/content/aXb" + LONG + "/child").setProperty("where", "outside");
    Trees.create(root, "/content/a.b" + LONG + "/:hidden/child");
    for (int i = 0; i < 200; i++) {
      Trees.create(root, "/oak:index/x/:index/n" + i).setProperty("match", true);
    }
    String renditions = Assets.path(1) + "/jcr:content/renditions";
    Trees.create(root, renditions + "/:hidden/below").setProperty("p", 1);
    for (String path : List.of("/content/odd", renditions + "/_odd.name\\é")) {
      Trees.create(root, path)
          .setProperty("_under", "a|b\n\"c\"\\ \u0001 😀")
          .setProperty("$dollar.dot\\slash", 1.0e21)
          .setProperty("quote\"tab\té", "jcr:content")
          .setProperty(":hiddenProperty", Double.NaN)
          .setProperty("none", List.of(), Type.LONGS)
          .setProperty("empty", List.of(), Type.STRINGS)
          .setProperty("paths", List.of("/a", "/b"), Type.PATHS);
    }
  }

  @Override
  public void close() {
    reader.dispose();
    mongo.close();
  }
}
