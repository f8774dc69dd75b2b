package org.bundlor.it.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.bundlor.testing.OakStores.commit;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.bundlor.api.store.Table;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.Write;
import org.bundlor.impl.check.Fault;
import org.bundlor.it.gc.Site;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The check agrees with Oak on what Oak wrote. */
@Tag("mongo")
class OakRepositoryCheckTest {
  @AutoClose final Site site = Site.mongo();

  @Test
  void aRunningOakClusterWithBranchesIsHealthy() throws InterruptedException {
    DocumentNodeStore one = open(1);
    DocumentNodeStore two = open(2);
    try {
      OakStores.setRules(one, Assets.RULES);
      for (int round = 0; round < 6; round++) {
        DocumentNodeStore oak = round % 2 == 0 ? one : two;
        int first = round * 10;
        new Assets(3, 5000).populate(oak, first, first + 10, 5);
        commit(oak, root -> Trees.create(root, Assets.path(first / 2)).remove());
        Site.heat(oak, Assets.path(1) + "/jcr:content/comments", first, first + 110);
        NodeBuilder abandoned = oak.getRoot().builder().setProperty("onRoot", "dead");
        IntStream.range(0, 100).forEach(i -> abandoned.child("dead" + first).child("n" + i));
        assertThat(site.faults()).as("before publication").isEmpty();
        oak.runBackgroundOperations();
        (oak == one ? two : one).runBackgroundOperations();
        assertThat(site.faults()).isEmpty();
      }
    } finally {
      one.dispose();
      two.dispose();
    }
    open(1).dispose();

    assertThat(site.all(Table.NODES)).anyMatch(document -> document.id().contains("dead"));
    assertThat(site.splits()).isNotEmpty();
    assertThat(site.faults()).isEmpty();
    var expected = Trees.flatten(site.oakReader().getRoot());
    site.collect();
    assertThat(site.all(Table.NODES)).noneMatch(document -> document.id().contains("dead"));
    assertThat(Trees.flatten(site.oakReader().getRoot())).isEqualTo(expected);
    assertThat(site.faults()).isEmpty();
  }

  @Test
  void aStaleLastRevisionIsOneThatOakMisses() {
    DocumentNodeStore oak = open(1);
    commit(oak, root -> Trees.create(root, "/a/b/c"));
    commit(oak, root -> Trees.create(root, "/a/b/c").setProperty("p", 1L));
    oak.dispose();
    site.plant(Write.update(Ids.of("/a")).unset(Fields.LAST_REV));

    assertThat(Trees.flatten(site.oakReader().getRoot()).get("/a/b/c")).doesNotContainKey("p");
    assertThat(site.faults())
        .extracting(Fault::kind, Fault::path)
        .containsExactly(tuple(Fault.Kind.LAST_REV, "/a/b/c"));
  }

  @Test
  void findsAMissingLaterBlockOfABinary() throws Exception {
    byte[] bytes = new byte[5 << 20];
    new Random(1).nextBytes(bytes);
    DocumentNodeStore oak = open(1);
    Blob blob = oak.createBlob(new ByteArrayInputStream(bytes));
    commit(oak, root -> root.child("file").setProperty("data", blob));
    oak.dispose();
    assertThat(site.faults()).isEmpty();
    List<String> blocks = new ArrayList<>();
    site.blobs.resolveChunks(blob.getContentIdentity()).forEachRemaining(blocks::add);

    site.blobs.countDeleteChunks(blocks.subList(1, 2), 0);

    assertThat(site.faults())
        .extracting(Fault::kind, Fault::path)
        .containsExactly(tuple(Fault.Kind.BLOB, "/file"));
  }

  private DocumentNodeStore open(int clusterId) {
    return OakStores.open(
        site.mongo.uri(),
        builder -> builder.setAsyncDelay(0).setClusterId(clusterId).setUpdateLimit(40));
  }
}
