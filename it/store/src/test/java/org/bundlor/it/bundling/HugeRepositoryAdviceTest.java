package org.bundlor.it.bundling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.jackrabbit.oak.spi.blob.MemoryBlobStore;
import org.bundlor.api.Progress;
import org.bundlor.api.bundling.Proposal;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.IdRange;
import org.bundlor.format.Ids;
import org.bundlor.format.Write;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.bundlor.impl.advise.SamplingAdvisor;
import org.bundlor.impl.cluster.Repositories;
import org.bundlor.it.Member;
import org.bundlor.it.Storage;
import org.bundlor.it.gc.Intercepted;
import org.bundlor.rules.LayeredRules;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * 100 million nodes, made up when they are asked for: 1,000 folders of 100 folders of 250 nodes
 * with three descendants each. Only the last fifth of the folders holds videos.
 */
class HugeRepositoryAdviceTest {
  private static final int[] WIDTHS = {1000, 100, 250, 1, 2};
  private static final int ASSET_DEPTH = 3;

  @TempDir Path directory;
  private String revision;
  private long served;

  @Test
  void aBoundedSampleFindsBothTypesInTheirProportions() {
    try (Member member = Member.bundlor(directory.toString(), Member.SETTINGS)) {
      member.commit(root -> root.child("only-to-flag-the-root"));
    }
    List<Proposal> proposals;
    try (Storage storage = Storage.open(directory.toString())) {
      revision = Repositories.root(storage.documents()).vector(Fields.LAST_REV).toString();
      DocumentStore huge = Intercepted.readOnly(withMadeUpNodes(storage.documents()));
      try (var store =
          BundlorNodeStore.openReadOnly(huge, new MemoryBlobStore(), StoreSettings.defaults())) {
        proposals =
            new SamplingAdvisor(store, new LayeredRules()).advise("/", Progress.NONE).proposals();
      }
    }

    assertThat(proposals).extracting(Proposal::nodeType).containsExactly("t:image", "t:video");
    assertThat(proposals.get(0).nodes() + proposals.get(1).nodes()).isEqualTo(25_000_000);
    assertThat(proposals.get(0).documentsSaved()).isCloseTo(60_000_000, withinPercentage(3));
    assertThat(proposals.get(1).documentsSaved()).isCloseTo(15_000_000, withinPercentage(10));
    assertThat(served).as("documents read").isLessThan(1_000_000);
  }

  @SuppressWarnings("unchecked") // The arguments of DocumentStore's methods.
  private DocumentStore withMadeUpNodes(DocumentStore real) {
    return (DocumentStore)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {DocumentStore.class},
            (proxy, method, args) -> {
              if (args == null || args[0] != Table.NODES) {
                return method.invoke(real, args);
              }
              if (args[1] instanceof String id) {
                return find(real, id);
              }
              if (args[1] instanceof IdRange range) {
                return query(range, (int) args[2]);
              }
              List<Document> found = new ArrayList<>();
              ((Collection<String>) args[1])
                  .stream().map(id -> find(real, id)).filter(Objects::nonNull).forEach(found::add);
              if (args.length > 2) {
                for (IdRange range : (List<IdRange>) args[2]) {
                  found.addAll(query(range, (int) args[3] - found.size()));
                }
                return new DocumentStore.Page(found, found.size() < (int) args[3]);
              }
              return found;
            });
  }

  private Document find(DocumentStore real, String id) {
    if (id.equals(Ids.ROOT)) {
      return real.find(Table.NODES, id);
    }
    int depth = Integer.parseInt(id.substring(0, id.indexOf(':')));
    long index = countUpTo(depth, id) - 1;
    return index >= 0 && id(depth, index).equals(id) ? document(depth, index) : null;
  }

  private List<Document> query(IdRange range, int limit) {
    List<Document> page = new ArrayList<>();
    int depth = Integer.parseInt(range.after().substring(0, range.after().indexOf(':')));
    for (long index = countUpTo(depth, range.after());
        index < count(depth)
            && page.size() < limit
            && id(depth, index).compareTo(range.before()) < 0;
        index++) {
      page.add(document(depth, index));
    }
    return page;
  }

  private Document document(int depth, long index) {
    served++;
    String type = index < count(depth) / 5 * 4 ? "t:image" : "t:video";
    return Write.insert(id(depth, index))
        .setEntry(Fields.DELETED, revision, "false")
        .setEntry(Fields.REVISIONS, revision, "c")
        .setEntry(
            "jcr:primaryType",
            revision,
            "\"nam:" + (depth == ASSET_DEPTH ? type : "nt:folder") + '"')
        .set(Fields.CHILDREN, depth < WIDTHS.length)
        .inserted();
  }

  /** How many ids of a depth sort at or before a text. */
  private static long countUpTo(int depth, String id) {
    long low = 0;
    for (long high = count(depth); low < high; ) {
      long middle = (low + high) / 2;
      if (id(depth, middle).compareTo(id) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static long count(int depth) {
    return depth > WIDTHS.length ? 0 : depth == 0 ? 1 : count(depth - 1) * WIDTHS[depth - 1];
  }

  private static String id(int depth, long index) {
    StringBuilder id = new StringBuilder();
    for (int level = depth - 1; level >= 0; index /= WIDTHS[level--]) {
      id.insert(0, "/n" + (1000 + index % WIDTHS[level]));
    }
    return depth + ":" + id;
  }
}
