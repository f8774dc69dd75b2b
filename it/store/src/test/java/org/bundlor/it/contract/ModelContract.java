package org.bundlor.it.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bundlor.testing.OakStores.commit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.plugins.memory.MemoryNodeStore;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.api.Progress;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.IdRange;
import org.bundlor.format.JournalEntry;
import org.bundlor.format.Write;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.check.StoreCheck;
import org.bundlor.impl.gc.RevisionCollector;
import org.bundlor.it.RandomEdits;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random histories give the same trees and diffs as Oak's in-memory store. On MongoDB two members
 * take turns, and Oak then reads the database. {@code -Dmodel.seeds=N} runs more seeds.
 */
abstract class ModelContract {
  private static final int STEPS = 300;

  private record Saved(String checkpoint, NodeState expected) {}

  private final NodeStore model = new MemoryNodeStore();
  private final List<BundlorNodeStore> members = new ArrayList<>();
  private final List<Saved> saved = new ArrayList<>();
  private long collected;
  private Backend backend;
  private BundlorNodeStore store;

  abstract Backend newBackend();

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("model.seeds", 3));
  }

  /** Runs at the end of a history, while the database is still there. */
  void afterHistory() {}

  @AfterEach
  void close() throws Exception {
    backend.close();
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void behavesLikeTheInMemoryStore(long seed) throws Exception {
    backend = newBackend();
    Random random = new Random(seed);
    while (members.size() < (backend.documents.isShared() ? 2 : 1)) {
      members.add(join(random));
    }
    store = members.get(0);
    for (int step = 0; step < STEPS; step++) {
      change(random);
      switch (random.nextInt(40)) {
        case 0, 1, 2 -> saved.add(new Saved(store.checkpoint(3_600_000), model.getRoot()));
        case 3 -> releaseOne(random);
        case 4, 5, 6 -> turnTo(members.get(random.nextInt(members.size())));
        case 7 -> restart(random);
        case 8 -> collect(random);
        case 9 -> Trees.assertSame(model.getRoot(), store.getRoot());
        default -> {}
      }
    }
    saved.add(new Saved(store.checkpoint(3_600_000), model.getRoot()));
    assertSavedStates(store);
    members.forEach(BundlorNodeStore::close);
    assertThat(backend.documents.query(Table.NODES, IdRange.ALL, 100_000))
        .anyMatch(document -> document.has(Fields.PATTERN))
        .anyMatch(document -> document.has(Fields.PATH));

    assertThat(collected).isPositive();
    assertThat(new StoreCheck(backend.documents, backend.blobs).run(Progress.NONE).faults())
        .isEmpty();
    assertColdReadersAgree();
    dropJournal();
    assertColdReadersAgree();
    afterHistory();
  }

  private BundlorNodeStore join(Random random) {
    // A small cache makes documents come and go.
    return backend.open(Backend.SETTINGS.withCacheBytes(random.nextBoolean() ? 1 << 20 : 64 << 20));
  }

  private void change(Random random) {
    long seed = random.nextLong();
    boolean onBranch = random.nextInt(25) == 0;
    long hotWrites = random.nextInt(100) == 0 ? 150 : 0;
    NodeState expectedBefore = model.getRoot();
    NodeState before = store.getRoot();
    NodeState expected = commit(model, root -> edit(root, seed, false));
    NodeState actual = commit(store, root -> edit(root, seed, onBranch));
    assertThat(Events.between(before, actual)).isEqualTo(Events.between(expectedBefore, expected));
    for (long i = 0; i < hotWrites; i++) {
      long value = i;
      for (NodeStore each : List.of(model, store)) {
        commit(each, root -> root.child("content").child("a").setProperty("p", value));
      }
    }
  }

  private static void edit(NodeBuilder root, long seed, boolean spill) {
    new RandomEdits(seed, root).apply();
    for (int i = 0; i < (spill ? 100_001 : 1); i++) {
      root.setProperty("padding", true);
    }
    new RandomEdits(seed + 1, root).apply();
  }

  private void releaseOne(Random random) {
    if (!saved.isEmpty()) {
      store.release(saved.remove(random.nextInt(saved.size())).checkpoint());
    }
  }

  private void turnTo(BundlorNodeStore next) throws InterruptedException {
    assertThat(next.isVisible(store.getVisibilityToken(), 60_000)).isTrue();
    store = next;
  }

  private void restart(Random random) {
    store.close();
    members.remove(store);
    store = join(random);
    members.add(store);
  }

  /** Collects at once, which only a lone member may, with the checkpoints as its only limit. */
  private void collect(Random random) {
    while (random.nextBoolean() && !saved.isEmpty()) {
      store.release(saved.remove(0).checkpoint());
    }
    List<BundlorNodeStore> others = members.stream().filter(member -> member != store).toList();
    others.forEach(BundlorNodeStore::close);
    members.removeAll(others);
    store.publish();
    RevisionCollector collector = new RevisionCollector(backend.documents, Duration.ZERO);
    collected += collector.collect(Duration.ZERO, false, Progress.NONE).documents();
    others.forEach(stopped -> members.add(join(random)));
  }

  private void assertColdReadersAgree() {
    assertSavedStates(backend.openReadOnly());
    if (backend.uri != null) {
      DocumentNodeStore oak = OakStores.openReadOnly(backend.uri);
      try {
        Trees.assertSame(model.getRoot(), oak.getRoot());
        saved.forEach(one -> Trees.assertSame(one.expected(), oak.retrieve(one.checkpoint())));
      } finally {
        oak.dispose();
      }
    }
  }

  private void assertSavedStates(NodeStore reader) {
    Saved previous = saved.get(saved.size() - 1);
    for (Saved one : saved) {
      NodeState actual = reader.retrieve(one.checkpoint());
      Trees.assertSame(one.expected(), actual);
      assertThat(Events.between(reader.retrieve(previous.checkpoint()), actual))
          .isEqualTo(Events.between(previous.expected(), one.expected()));
      previous = one;
    }
  }

  /** As if the checkpoints were older than the journal, so that diffs must walk the documents. */
  private void dropJournal() {
    long tail = System.currentTimeMillis() + Duration.ofSeconds(1).toMillis();
    backend.documents.write(Table.SETTINGS, Write.delete(JournalEntry.TAIL_ID));
    backend.documents.write(
        Table.SETTINGS, Write.insert(JournalEntry.TAIL_ID).set(JournalEntry.TAIL_FIELD, tail));
    for (Document entry : backend.documents.query(Table.JOURNAL, IdRange.ALL, 100_000)) {
      backend.documents.write(Table.JOURNAL, Write.delete(entry.id()));
    }
  }
}
