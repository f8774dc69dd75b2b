package org.bundlor.it.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bundlor.api.store.DocumentStore.NO_DEADLINE;
import static org.bundlor.api.store.Table.NODES;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.StoreException;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.Guard;
import org.bundlor.format.IdRange;
import org.bundlor.format.Write;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@link DocumentStore} promises, asked of every back end. */
abstract class DocumentStoreContract {
  private static final String MEBIBYTE = "x".repeat(1024 * 1024);

  DocumentStore store;

  /** Opens this test's store, which is empty the first time. */
  abstract DocumentStore open();

  @BeforeEach
  void openStore() {
    store = open();
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  @Test
  void findsIdsAndRangesTogetherUpToALimit() {
    each(many(20, i -> Write.insert("d" + (10 + i))));
    List<String> ids = List.of("d10", "missing");
    List<IdRange> ranges = List.of(new IdRange("d12", "d15"), new IdRange("d27", "e"));

    DocumentStore.Page all = store.page(NODES, ids, ranges, 6);
    assertThat(all.complete()).isTrue();
    assertThat(all.documents())
        .map(Document::id)
        .containsExactlyInAnyOrder("d10", "d13", "d14", "d28", "d29");
    DocumentStore.Page some = store.page(NODES, ids, ranges, 3);
    assertThat(some.complete()).isFalse();
    assertThat(some.documents()).hasSize(3);
    assertThat(store.page(NODES, List.of(), List.of(), 3).documents()).isEmpty();
  }

  @Test
  void aPageEndsAtAboutTheSizeOfTheLargestDocument() {
    String large = "x".repeat(6 << 20);
    inOrder(many(5, i -> Write.insert("d" + i).set("x", large)));

    DocumentStore.Page page = store.page(NODES, List.of(), List.of(IdRange.ALL), 100);
    assertThat(page.complete()).isFalse();
    assertThat(page.documents()).map(Document::id).startsWith("d0", "d1").hasSizeLessThan(4);
  }

  @Test
  void anEmptyStoreHasNothing() {
    for (Table table : Table.values()) {
      assertThat(store.find(table, "0:/")).isNull();
      assertThat(store.find(table, List.of("0:/", "1:/a"))).isEmpty();
      assertThat(store.query(table, IdRange.ALL, 10)).isEmpty();
      assertThat(store.write(table, Write.update("0:/").set("x", 1L))).isFalse();
      assertThat(store.write(table, Write.delete("0:/"))).isFalse();
    }
    assertThat(scan()).isEmpty();
    assertThat(inOrder()).isZero();
    assertThat(store.writeEach(NODES, List.of(), NO_DEADLINE).isEmpty()).isTrue();
  }

  @Test
  void editsStoreOaksTypesAndSurviveReopening() {
    inOrder(
        Write.insert("a").set("gone", true).set("high", 9L).setEntry("map", "r1", "one"),
        Write.update("a")
            .unset("gone")
            .max("high", 5)
            .max("low", 5)
            .set("nothing", null)
            .unsetEntry("map", "r1")
            .unsetEntry("absent", "r1")
            .setEntry("c/$é\\d:😀", "r2", null));
    store.close();
    store = open();

    assertThat(bson(store.find(NODES, "a")))
        .isEqualTo(
            BsonDocument.parse(
                """
                {_id: 'a', _modCount: NumberLong(2), high: NumberLong(9), low: NumberLong(5),
                 nothing: null, map: {}, 'c/$é\\\\d:😀': {r2: null}}
                """));
  }

  @Test
  void tablesAreSeparate() {
    for (Table table : Table.values()) {
      assertThat(store.write(table, Write.insert("a").set("in", table.name()))).isTrue();
    }
    for (Table table : Table.values()) {
      assertThat(store.query(table, IdRange.ALL, 10))
          .extracting(document -> document.string("in"))
          .containsExactly(table.name());
    }
  }

  @Test
  void idsAreOrderedByTheirUtf8BytesAndBoundsAreExclusive() {
    List<String> ids = List.of("1:/", "1:/B", "1:/a", "1:/a-b", "1:/é", "1:/Ａ", "1:/😀", "1:0");
    inOrder(many(ids.size(), i -> Write.insert(ids.get(ids.size() - 1 - i))));

    assertThat(store.query(NODES, new IdRange("1:/", "1:0"), 100))
        .extracting(Document::id)
        .isEqualTo(ids.subList(1, 7));
    assertThat(store.query(NODES, new IdRange("1:/a", "1:0"), 2))
        .extracting(Document::id)
        .isEqualTo(ids.subList(3, 5));
    assertThat(store.query(NODES, IdRange.ALL, Integer.MAX_VALUE)).hasSameSizeAs(ids);
    assertThat(store.query(NODES, IdRange.ALL, 0)).isEmpty();
    assertThat(store.query(NODES, new IdRange("1:0", "1:/"), 5)).isEmpty();
  }

  @Test
  void everyKindOfRefusalStopsAnOrderedBatch() {
    inOrder(Write.insert("a").set("n", 1L));
    List<Write> refusals =
        List.of(
            Write.insert("a"),
            Write.update("missing").set("n", 2L),
            Write.update("a").ifField("n", 2L),
            Write.update("a").ifField("_modCount", null),
            Write.delete("missing"),
            Write.delete("a").ifField("n", 2L));
    for (int i = 0; i < refusals.size(); i++) {
      assertThat(inOrder(Write.insert("before" + i), refusals.get(i), Write.insert("after")))
          .isEqualTo(1);
    }

    assertThat(scan()).hasSize(1 + refusals.size()).doesNotContain("after", "missing");
    assertThat(store.find(NODES, "a").number("_modCount")).isEqualTo(1);
  }

  @Test
  void aBatchPastItsDeadlineChangesNothing() {
    long past = store.currentTimeMillis() - 1000;
    assertThat(store.writeInOrder(NODES, List.of(Write.insert("a")), past)).isZero();
    assertThat(store.writeInOrder(NODES, List.of(Write.insert("a")), past + 600_000)).isEqualTo(1);

    for (Write write : List.of(Write.insert("b"), Write.update("a"), Write.delete("a"))) {
      List<Write> batch = List.of(write, Write.insert("c"));
      assertThat(store.writeInOrder(NODES, batch, past)).isZero();
      assertThat(store.writeEach(NODES, batch, past).stream()).containsExactly(0, 1);
    }
    assertThat(scan()).containsExactly("a");
    assertThat(store.find(NODES, "a").number("_modCount")).isEqualTo(1);
  }

  @Test
  void randomBatchesDoWhatTheFormatSays() {
    var random = new Random(7);
    Map<String, Document> model = new HashMap<>();
    for (int round = 0; round < 200; round++) {
      boolean ordered = random.nextBoolean();
      IntStream ids = random.ints(random.nextInt(1, 10), 0, 10);
      List<Write> batch =
          (ordered ? ids : ids.distinct()).mapToObj(id -> randomWrite("d" + id, random)).toList();
      long deadline = random.nextBoolean() ? NO_DEADLINE : System.currentTimeMillis() + 600_000;
      if (ordered) {
        long applied = batch.stream().takeWhile(write -> apply(model, write)).count();
        assertThat(store.writeInOrder(NODES, batch, deadline)).as("%s", batch).isEqualTo(applied);
      } else {
        var refused = new BitSet();
        IntStream.range(0, batch.size()).forEach(i -> refused.set(i, !apply(model, batch.get(i))));
        assertThat(store.writeEach(NODES, batch, deadline)).as("%s", batch).isEqualTo(refused);
      }
      assertThat(store.query(NODES, IdRange.ALL, 100).stream().map(DocumentStoreContract::bson))
          .containsExactlyInAnyOrderElementsOf(
              model.values().stream().map(DocumentStoreContract::bson).toList());
      Guard guard = randomGuard(random);
      assertThat(scan(guard))
          .as("%s", guard)
          .containsExactlyInAnyOrderElementsOf(
              model.values().stream().filter(guard::accepts).map(Document::id).toList());
    }
  }

  @Test
  void longBatchesReportEveryRefusal() {
    int size = 4500;
    inOrder(many(size / 500, i -> Write.insert("d" + 500 * i)));
    int[] existing = IntStream.range(0, size / 500).map(i -> 500 * i).toArray();

    BitSet refused = store.writeEach(NODES, many(size, i -> Write.insert("d" + i)), NO_DEADLINE);
    assertThat(refused.stream().toArray()).isEqualTo(existing);
    assertThat(store.find(NODES, IntStream.range(-5, size).mapToObj(i -> "d" + i).toList()))
        .hasSize(size);

    List<Write> deletes =
        many(size, i -> Write.delete("d" + i).ifField("n", i % 500 == 0 ? 1L : null));
    assertThat(store.writeEach(NODES, deletes, NO_DEADLINE).stream().toArray()).isEqualTo(existing);
    assertThat(scan()).hasSize(existing.length);
  }

  @Test
  void aBatchMayBeLargerThanAnyOneMessage() {
    List<Write> batch = new ArrayList<>(many(50, i -> Write.insert("d" + i).set("x", MEBIBYTE)));
    batch.add(Write.insert("d0"));
    batch.add(Write.insert("after"));

    assertThat(inOrder(batch)).isEqualTo(50);
    assertThat(store.query(NODES, IdRange.ALL, 100)).hasSize(50);
  }

  @Test
  void noDocumentGrowsPastTheLimit() {
    inOrder(Write.insert("big").set("a", MEBIBYTE.repeat(15)));

    assertThatThrownBy(() -> inOrder(Write.update("big").set("b", MEBIBYTE)))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("big")
        .hasMessageNotContaining("xxx");
    assertThatThrownBy(() -> inOrder(Write.insert("bigger").set("a", MEBIBYTE.repeat(17))))
        .isInstanceOf(StoreException.class);
    assertThat(scan()).containsExactly("big");
    assertThat(inOrder(Write.update("big").ifField("b", null).set("b", "small"))).isEqualTo(1);
  }

  @Test
  void aScanReachesEveryDocumentWhileTheCallerWrites() {
    store.prepare();
    String padding = "x".repeat(1000);
    each(many(2500, i -> Write.insert("d" + i).set("_modified", (long) i).set("x", padding)));
    var seen = new BitSet();
    try (var scan = store.scan(NODES, List.of(new Guard.FieldAtLeast("_modified", 100)))) {
      for (Document next = scan.next(); next != null; next = scan.next()) {
        int number = Integer.parseInt(next.id().substring(1));
        seen.set(number);
        if (number % 100 == 0) {
          inOrder(
              Write.delete(next.id()), Write.update("d" + (2499 - number)).max("_modified", 99));
        }
      }
    }
    assertThat(seen.stream().toArray()).isEqualTo(IntStream.range(100, 2500).toArray());
  }

  @Test
  void racingGuardedUpdatesLoseNothing() {
    inOrder(Write.insert("counter").set("n", 0L));
    Runnable addTen =
        () -> {
          for (int added = 0; added < 10; ) {
            Document seen = store.find(NODES, "counter");
            added += inOrder(Write.updateUnchanged(seen).set("n", seen.number("n") + 1));
          }
        };
    var threads = Executors.newFixedThreadPool(6);
    many(6, i -> CompletableFuture.runAsync(addTen, threads)).forEach(CompletableFuture::join);
    threads.shutdown();

    assertThat(store.find(NODES, "counter").number("n")).isEqualTo(60);
  }

  @Test
  void aClosedStoreSaysSo() {
    store.close();

    assertThatThrownBy(() -> store.find(NODES, "a"))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("closed");
    assertThatThrownBy(() -> inOrder(Write.insert("a"))).hasMessageContaining("closed");
  }

  int inOrder(Write... writes) {
    return inOrder(List.of(writes));
  }

  int inOrder(List<Write> writes) {
    return store.writeInOrder(NODES, writes, NO_DEADLINE);
  }

  void each(List<Write> writes) {
    assertThat(store.writeEach(NODES, writes, NO_DEADLINE).isEmpty()).isTrue();
  }

  List<String> scan(Guard... conditions) {
    var ids = new ArrayList<String>();
    try (var scan = store.scan(NODES, List.of(conditions))) {
      for (Document next = scan.next(); next != null; next = scan.next()) {
        ids.add(next.id());
      }
    }
    return ids;
  }

  static <T> List<T> many(int count, IntFunction<T> element) {
    return IntStream.range(0, count).mapToObj(element).toList();
  }

  /** Parsed, since the order of fields is free. */
  private static BsonDocument bson(Document document) {
    return new RawBsonDocument(document.bytes()).decode(new BsonDocumentCodec());
  }

  private static boolean apply(Map<String, Document> model, Write write) {
    Document current = model.get(write.id());
    if (!write.accepts(current)) {
      return false;
    }
    switch (write.kind()) {
      case INSERT -> model.put(write.id(), write.inserted());
      case UPDATE -> model.put(write.id(), write.applyTo(current));
      case DELETE -> model.remove(write.id());
    }
    return true;
  }

  private static Write randomWrite(String id, Random random) {
    int kind = random.nextInt(10);
    Write write = kind < 3 ? Write.insert(id) : kind < 8 ? Write.update(id) : Write.delete(id);
    while (kind >= 3 && random.nextInt(3) == 0) {
      write.guard(randomGuard(random));
    }
    if (kind >= 8) {
      return write;
    }
    switch (random.nextInt(4)) {
      case 0 -> write.set("n", random.nextLong(3));
      case 1 -> write.max("n", random.nextLong(3));
      case 2 -> write.unset("n");
      default -> write.set("n", null);
    }
    String key = "r" + random.nextInt(2);
    return random.nextBoolean()
        ? write.setEntry("map", key, random.nextBoolean() ? "v" : null)
        : write.unsetEntry("map", key);
  }

  private static Guard randomGuard(Random random) {
    long number = random.nextLong(3);
    return switch (random.nextInt(5)) {
      case 0 -> new Guard.FieldIs("n", random.nextBoolean() ? number : null);
      case 1 -> new Guard.FieldIsNot("n", random.nextBoolean() ? number : null);
      case 2 -> new Guard.FieldAtLeast("n", number);
      case 3 -> new Guard.FieldBelow("n", number);
      default -> new Guard.EntryIs("map", "r" + number, random.nextBoolean() ? "v" : null);
    };
  }
}
