package org.bundlor.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.commons.json.JsopBuilder;
import org.apache.jackrabbit.oak.json.BlobSerializer;
import org.apache.jackrabbit.oak.json.JsonSerializer;
import org.apache.jackrabbit.oak.plugins.memory.PropertyStates;
import org.apache.jackrabbit.oak.plugins.memory.StringBasedBlob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CodecTest {
  private static final String SEEDS = "org.bundlor.format.Samples#seeds";
  private static final BlobSerializer BY_NAME =
      new BlobSerializer() {
        @Override
        public String serialize(Blob blob) {
          return blob.toString();
        }
      };

  @ParameterizedTest
  @MethodSource(SEEDS)
  void valuesOfEveryTypeAreSpelledAsByOakAndComeBack(long seed) {
    Random random = new Random(seed);
    List<Double> doubles = List.of(1.0, -0.0, 1e21, Double.NaN, Double.NEGATIVE_INFINITY);
    for (int i = 0; i < 300; i++) {
      for (Type<String> type :
          List.of(
              Type.STRING,
              Type.NAME,
              Type.PATH,
              Type.URI,
              Type.DATE,
              Type.REFERENCE,
              Type.WEAKREFERENCE)) {
        roundTrip(random, type, () -> Samples.text(random));
      }
      roundTrip(random, Type.LONG, random::nextLong);
      roundTrip(random, Type.BOOLEAN, random::nextBoolean);
      roundTrip(random, Type.DOUBLE, () -> doubles.get(random.nextInt(doubles.size())));
      roundTrip(random, Type.DECIMAL, () -> BigDecimal.valueOf(random.nextInt(), 2));
      roundTrip(random, Type.BINARY, () -> new StringBasedBlob("id#" + random.nextInt(99)));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0xd83d, 0xde00})
  void halfASurrogatePairSurvivesBeingStored(int half) {
    PropertyState property = PropertyStates.createProperty("p", "cut " + (char) half);
    Document stored =
        Write.insert("1:/a").set("p", Values.encode(property, Blob::toString)).inserted();
    assertThat(Values.decode("p", stored.string("p"), StringBasedBlob::new)).isEqualTo(property);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[1,\"secret\"]",
        "\"",
        "\"secret",
        "[\"secret\"",
        "\"[0]:secret\"",
        "{}",
        "1 2",
        "null"
      })
  void aMalformedValueIsNamedButNotQuoted(String text) {
    assertThatThrownBy(() -> Values.decode("title", text, StringBasedBlob::new))
        .isInstanceOf(FormatException.class)
        .hasMessageContaining("title")
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  @ParameterizedTest
  @MethodSource(SEEDS)
  void keysAreSafeForMongoAndComeBack(long seed) {
    Random random = new Random(seed);
    for (int i = 0; i < 1000; i++) {
      String name = Samples.text(random);
      String key = Keys.escape(name);
      assertThat(key).doesNotContain(".").doesNotStartWith("$").matches(Keys::isProperty);
      assertThat(Keys.unescape(key)).isEqualTo(name);
    }
    assertThat(Keys.escape("_u.v/_p")).isEqualTo("__u\\dv/_p");
  }

  @ParameterizedTest
  @MethodSource(SEEDS)
  void aVectorCoversExactlyWhatIsNotNewerThanItsEntries(long seed) {
    Random random = new Random(seed);
    List<Revision> added = Stream.generate(() -> Samples.revision(random)).limit(4).toList();
    RevisionVector vector = RevisionVector.EMPTY;
    for (Revision revision : added) {
      vector = vector.advance(revision);
    }
    assertThat(RevisionVector.parse(vector.toString())).isEqualTo(vector);
    for (int i = 0; i < 1000; i++) {
      Revision probe = Samples.revision(random);
      assertThat(Revision.parse(probe.toString())).isEqualTo(probe);
      assertThat(vector.covers(probe))
          .isEqualTo(
              added.stream()
                  .anyMatch(r -> r.clusterId() == probe.clusterId() && !probe.isAfter(r)));
    }
  }

  @Test
  void revisionsSortByNumberAndNotByText() {
    List<Revision> sorted =
        Stream.of("rf-0-1", "r10-0-2", "r10-0-a", "r10-f-1", "r10-10-1")
            .map(Revision::parse)
            .toList();
    assertThat(new TreeSet<>(sorted)).containsExactlyElementsOf(sorted);
    assertThat(JournalEntry.id(new Revision(0x1a2d7874b6bL, 1, 26)))
        .isEqualTo("26-000001a2d7874b6b-00000001");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "r", "r1-0", "r1--1", "r1-0-1-2", "rG-0-1", "1-0-1", "r1-ffffffff-1"})
  void otherTextIsNoRevision(String text) {
    assertThatThrownBy(() -> Revision.parse(text)).isInstanceOf(FormatException.class);
  }

  @Test
  void onlyALongPathUnderALongParentIsHashed() {
    String parent = "/" + "x".repeat(349);
    assertThat(Ids.of("/a/" + "y".repeat(400))).startsWith("2:/a/");
    assertThat(Ids.of(parent.substring(0, 349) + "/c")).startsWith("2:/x");
    assertThat(Ids.of(parent + "/c")).matches("2:h[0-9a-f]{64}/c");
    assertThat(Ids.ofSplit("/", Revision.parse("r1-0-1"), 0)).isEqualTo("2:p/r1-0-1/0");
  }

  @Test
  void everyChildLiesInOneOfItsParentsRanges() {
    for (int length = 100; length < 360; length++) {
      for (String parent : List.of("/", "/" + "x".repeat(length), "/" + "€".repeat(length))) {
        for (String name : List.of("c", "c".repeat(70))) {
          String id = Ids.of(Ids.childPath(parent, name));
          assertThat(Ids.children(parent))
              .filteredOn(r -> id.compareTo(r.after()) > 0 && id.compareTo(r.before()) < 0)
              .hasSize(1);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(SEEDS)
  void changeTreesComeBack(long seed) {
    Random random = new Random(seed);
    ChangeTree tree = new ChangeTree();
    for (int i = 0; i < 50; i++) {
      tree.add("n" + Samples.text(random)).add("_" + Samples.text(random));
    }
    ChangeTree read = new ChangeTree();
    read.addJson(tree.toJson());
    assertThat(paths(read)).hasSizeGreaterThan(50).containsExactlyInAnyOrderElementsOf(paths(tree));
  }

  @Test
  void joiningChangeTreesLeavesTheJoinedOnesAlone() {
    Random random = new Random(1);
    ChangeTree all = new ChangeTree();
    Map<ChangeTree, List<String>> parts = new HashMap<>();
    Set<String> expected = new HashSet<>();
    for (int i = 0; i < 200; i++) {
      ChangeTree part = new ChangeTree();
      part.addPath(random.ints(4, 0, 4).mapToObj(n -> "/n" + n).collect(Collectors.joining()));
      parts.put(part, paths(part));
      expected.addAll(paths(part));
      all.addAll(part);
    }
    all.addPath("/n0/n1/n2/own");

    assertThat(paths(all)).containsAll(expected).contains("/n0/n1/n2/own");
    parts.forEach((part, before) -> assertThat(paths(part)).isEqualTo(before));
  }

  private static List<String> paths(ChangeTree tree) {
    List<String> paths = new ArrayList<>();
    tree.forEachPath(paths::add);
    return paths;
  }

  private static <T> void roundTrip(Random random, Type<T> type, Supplier<T> values) {
    List<T> several = Stream.generate(values).limit(random.nextInt(3)).toList();
    for (PropertyState property :
        List.of(
            PropertyStates.createProperty("p", values.get(), type),
            PropertyStates.createProperty("p", several, type.getArrayType()))) {
      String text = Values.encode(property, Blob::toString);
      JsopBuilder oak = new JsopBuilder();
      new JsonSerializer(oak, BY_NAME).serialize(property);
      assertThat(text).isEqualTo(oak.toString());
      PropertyState decoded = Values.decode("p", text, StringBasedBlob::new);
      assertThat(decoded).as(text).isEqualTo(property);
      assertThat(Values.encode(decoded, Blob::toString)).isEqualTo(text);
    }
  }
}
