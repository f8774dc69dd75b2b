package org.bundlor.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ResolverTest {
  private static final List<String> NAMES = List.of("p", "q.r", "_s");
  private static final Revision CREATED = Revision.parse("r0-0-1");

  /** A change, and when it became visible: at once, at a merge, or never. */
  private record Change(String name, String value, Revision visibleFrom) {}

  private final Resolver resolver = new Resolver();
  private final Map<String, Document> stored = new HashMap<>();

  @ParameterizedTest
  @MethodSource("org.bundlor.format.Samples#seeds")
  void theHighestVisibleChangeWinsWhereverItIsStored(long seed) {
    Random random = new Random(seed);
    for (int round = 0; round < 30; round++) {
      TreeMap<Revision, Change> changes = new TreeMap<>();
      for (int i = 0; i < 25; i++) {
        Revision revision = Samples.revision(random);
        Revision merge = new Revision(revision.timestamp() + 9, 99, revision.clusterId());
        Revision visibleFrom = i % 7 == 0 ? null : i % 5 == 0 ? merge : revision;
        String value = random.nextInt(4) == 0 ? null : String.valueOf(i);
        changes.put(revision, new Change(NAMES.get(random.nextInt(3)), value, visibleFrom));
      }
      Document document = store(changes, random.nextBoolean());
      for (int read = 0; read < 20; read++) {
        RevisionVector vector = vector(random);
        assertThat(read(document, Snapshot.of(vector), RevisionVector.EMPTY))
            .isEqualTo(expected(changes, vector));
        Validity validity = resolver.validity();
        assertThat(validity.includes(vector)).isTrue();
        for (int other = 0; other < 20; other++) {
          RevisionVector nearby = vector.advance(Samples.revision(random));
          if (validity.includes(nearby)) {
            assertThat(expected(changes, nearby)).isEqualTo(expected(changes, vector));
          }
        }
      }
    }
  }

  @Test
  void aSweptChangeNeedsNoCommitRootButABranchCommitDoes() {
    Document document =
        created()
            .setEntry("trunk", "r1-0-1", "1")
            .setEntry(Fields.COMMIT_ROOT, "r1-0-1", "0")
            .setEntry("branch", "r2-0-1", "2")
            .setEntry(Fields.COMMIT_ROOT, "r2-0-1", "0")
            .setEntry(Fields.BRANCH_COMMITS, "r2-0-1", "true")
            .inserted();
    RevisionVector head = RevisionVector.parse("r9-0-1");

    assertThat(read(document, Snapshot.of(head), RevisionVector.EMPTY)).isEmpty();
    assertThat(read(document, Snapshot.of(head), head)).containsOnlyKeys("trunk");
    assertThat(read(document, new Snapshot(head, Set.of(Revision.parse("r2-0-1"))), head))
        .containsOnlyKeys("trunk", "branch");
  }

  @Test
  void aWideDocumentOfManyCommitsIsReadAtOldAndNewRevisions() {
    TreeMap<Revision, Change> changes = new TreeMap<>();
    for (int i = 1; i <= 150; i++) {
      Revision revision = new Revision(i, 0, 1);
      Revision visibleFrom = i % 10 == 0 ? new Revision(i + 20, 1, 1) : revision;
      changes.put(revision, new Change("p" + i % 50, String.valueOf(i), visibleFrom));
    }
    Document document = store(changes, true);

    for (Revision revision : changes.keySet()) {
      RevisionVector at = RevisionVector.EMPTY.advance(revision);
      assertThat(read(document, Snapshot.of(at), at)).isEqualTo(expected(changes, at));
    }
  }

  @Test
  void aBundleKeepsSiblingsApartAndHidesMarkersAndStrays() {
    Write bundle = created();
    Map.of(
            ":doc-pattern", "[\"*\"]",
            "a/:doc-self-path", "\"a\"",
            "a/p", "1",
            "ab/:doc-self-path", "\"ab\"",
            "ab/q", "2",
            "gone/stray", "3",
            ":hidden", "4")
        .forEach((key, text) -> bundle.setEntry(key, CREATED.toString(), text));

    assertThat(read(bundle.inserted(), Snapshot.of(vector(new Random(0))), RevisionVector.EMPTY))
        .isEqualTo(Map.of("a/p", "1", "ab/q", "2", ":hidden", "4"));
    assertThat(resolver.hasStrayKeys()).isTrue();
  }

  @Test
  void aMalformedDocumentIsNamed() {
    Document document = created().setEntry("p", "no revision", "1").inserted();
    Snapshot head = Snapshot.of(RevisionVector.parse("r9-0-1"));
    assertThatThrownBy(() -> read(document, head, RevisionVector.EMPTY))
        .isInstanceOf(FormatException.class)
        .hasMessage("The document 1:/n is malformed. Not a revision: no revision");
  }

  private static Write created() {
    return Write.insert("1:/n")
        .setEntry(Fields.DELETED, CREATED.toString(), "false")
        .setEntry(Fields.REVISIONS, CREATED.toString(), Commits.COMMITTED);
  }

  /** Writes the changes under the root as commit root, each member's superseded ones split off. */
  private Document store(NavigableMap<Revision, Change> changes, boolean split) {
    Write main = created();
    Write root = Write.insert(Ids.ROOT);
    Map<Integer, List<Revision>> moved = new HashMap<>();
    changes.forEach(
        (revision, change) -> {
          Revision from = change.visibleFrom();
          if (from != null) {
            String value = from.equals(revision) ? Commits.COMMITTED : Commits.merged(from);
            root.setEntry(Fields.REVISIONS, revision.toString(), value);
          }
          boolean superseded =
              changes.tailMap(revision, false).entrySet().stream()
                  .anyMatch(
                      later ->
                          later.getKey().clusterId() == revision.clusterId()
                              && later.getValue().name().equals(change.name())
                              && later.getValue().visibleFrom() != null);
          if (split && from != null && superseded) {
            moved.computeIfAbsent(revision.clusterId(), id -> new ArrayList<>()).add(revision);
          } else {
            write(main, revision, change);
          }
        });
    stored.clear();
    stored.put(Ids.ROOT, root.inserted());
    for (List<Revision> range : moved.values()) {
      SplitLink link = new SplitLink(range.get(range.size() - 1), range.get(0), 0);
      Write history = Write.insert(link.id("/n")).set(Fields.SPLIT_TYPE, SplitType.LEAF);
      range.forEach(revision -> write(history, revision, changes.get(revision)));
      stored.put(history.id(), history.inserted());
      main.setEntry(Fields.PREVIOUS, link.high().toString(), link.value());
    }
    return main.inserted();
  }

  private static void write(Write document, Revision revision, Change change) {
    String key = revision.toString();
    document.setEntry(Keys.escape(change.name()), key, change.value());
    document.setEntry(Fields.COMMIT_ROOT, key, "0");
    if (change.visibleFrom() != null && !change.visibleFrom().equals(revision)) {
      document.setEntry(Fields.BRANCH_COMMITS, key, "true");
    }
  }

  private static RevisionVector vector(Random random) {
    RevisionVector vector = RevisionVector.EMPTY.advance(CREATED);
    for (int i = random.nextInt(8); i > 0; i--) {
      vector = vector.advance(Samples.revision(random));
    }
    return vector;
  }

  private static Map<String, String> expected(
      NavigableMap<Revision, Change> changes, RevisionVector at) {
    Map<String, String> values = new HashMap<>();
    for (Change change : changes.values()) {
      if (change.visibleFrom() != null && at.covers(change.visibleFrom())) {
        values.compute(change.name(), (name, old) -> change.value());
      }
    }
    return values;
  }

  private Map<String, String> read(Document document, Snapshot snapshot, RevisionVector swept) {
    Map<String, String> values = new HashMap<>();
    if (resolver.resolve(document, snapshot, swept, stored::get)) {
      for (int node = 0; node < resolver.nodeCount(); node++) {
        String prefix = node == 0 ? "" : resolver.relativePath(node) + "/";
        for (int p = resolver.firstProperty(node); p >= 0; p = resolver.nextProperty(p)) {
          values.put(prefix + resolver.name(p), resolver.value(p));
        }
      }
    }
    return values;
  }
}
