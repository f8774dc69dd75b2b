package org.bundlor.it.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.plugins.memory.StringBasedBlob;
import org.bundlor.api.BundlorException;
import org.bundlor.api.index.NodeJson;
import org.bundlor.api.mongo.MongoUri;
import org.bundlor.format.BundlePattern;
import org.bundlor.format.ChangeTree;
import org.bundlor.format.FormatException;
import org.bundlor.format.JournalEntry;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.format.Values;
import org.bundlor.format.Write;
import org.junit.jupiter.api.Test;

/** What a parser accepts must survive being written and read again. */
class TextFuzzTest {
  private static final int INPUTS = 3000;
  private static final Function<String, Blob> BLOBS = StringBasedBlob::new;

  @Test
  void values() throws Exception {
    Fuzzer.ofText(
            TextFuzzTest::refusesWithoutQuoting,
            text -> {
              assertComesBack(Values.decode("p", text, BLOBS));
              assertThat(Values.blobIds(text)).doesNotContainNull();
            })
        .mutate(
            INPUTS,
            "\"secret\"",
            "\"str:abc:\\n\\u0001\\ud83d\\\"\"",
            "-12",
            "[1.5,\"dou:NaN\",1.0E21]",
            "[true,false]",
            "[\"nam:secret\",\"nam:b\"]",
            "[\":blobId:00ff#2\",\":blobId:\"]",
            "[\"dec:1.50\"]",
            "\"dat:2020-01-02T03:04:05.006+01:00\"",
            "\"[0]:Long\"",
            "[1,2,3]");
  }

  @Test
  void theNodesOfAFlatFile() throws Exception {
    Fuzzer.ofText(
            TextFuzzTest::refusesWithoutQuoting,
            json -> {
              NodeJson.property(json, "tags", BLOBS);
              NodeJson.properties(json, BLOBS).values().forEach(TextFuzzTest::assertComesBack);
            })
        .mutate(INPUTS, "{\"a\\n\":\"secret\",\"tags\":[\"x\",\"y\"],\"n\":1,\"d\":\":blobId:1\"}");
  }

  @Test
  void revisions() throws Exception {
    Fuzzer.ofText(
            FormatException.class::isInstance,
            text -> assertThat(Revision.parse(text)).hasToString(text))
        .mutate(INPUTS, "r1a2d78736c5-0-1", "r0-7fffffff-1f");
  }

  @Test
  void vectors() throws Exception {
    Fuzzer fuzzer =
        Fuzzer.ofText(
            FormatException.class::isInstance,
            text -> {
              RevisionVector vector = RevisionVector.parse(text);
              assertThat(RevisionVector.parse(vector.toString()).equals(vector)).isTrue();
            });
    fuzzer.mutate(INPUTS, "r1a2d78736c5-0-1,r5-1-2,r4-0-2,r7-0-a");
    fuzzer.feed(
        IntStream.range(0, 30_000).mapToObj(i -> "r1-0-" + i).collect(Collectors.joining(",")));
  }

  @Test
  void storedPatterns() throws Exception {
    Fuzzer fuzzer =
        Fuzzer.ofText(FormatException.class::isInstance, text -> use(BundlePattern.decode(text)));
    fuzzer.mutate(INPUTS, "[\"str:jcr:content/*/a\",\"b/**\",\"c;all\",\"d;none\"]", "\"a\"");
    fuzzer.feed("[\"" + "*/".repeat(100_000) + "\"]");
  }

  @Test
  void typedPatterns() throws Exception {
    Fuzzer.ofText(
            e -> e instanceof IllegalArgumentException && e.getMessage().startsWith("The pattern"),
            text -> {
              BundlePattern pattern = BundlePattern.of(List.of(text.split(",", -1)));
              assertThat(BundlePattern.of(pattern.paths())).isEqualTo(pattern);
              use(pattern);
            })
        .mutate(INPUTS, "jcr:content/ * /a/, b/**,c;ALL");
  }

  @Test
  void theChangesOfAJournalEntry() throws Exception {
    Fuzzer fuzzer =
        Fuzzer.ofText(
            FormatException.class::isInstance,
            json -> {
              ChangeTree tree = new ChangeTree();
              new JournalEntry(Write.insert("1-0-0").set("_c", json).inserted()).addChangesTo(tree);
              ChangeTree again = new ChangeTree();
              again.addJson(tree.toJson());
              again.addAll(tree);
              int[] paths = {0};
              again.forEachPath(path -> paths[0]++);
              assertThat(paths[0]).isEqualTo(tree.size() + 1);
            });
    fuzzer.mutate(INPUTS, "{\"a\":{\"b\\\\d\":{\"c\":{}},\"__d\":{}},\"e\":{}}");
    fuzzer.feed(nested(2000), nested(100_000));
  }

  @Test
  void theIdOfAJournalEntry() throws Exception {
    Fuzzer.ofText(
            FormatException.class::isInstance,
            id -> {
              JournalEntry entry = new JournalEntry(Write.insert(id).inserted());
              assertThat(id).endsWith(JournalEntry.id(entry.revision()));
            })
        .mutate(INPUTS, "1-000001a2d7874b6b-00000000", "b26-000001a2d7874b6b-0000000a");
  }

  @Test
  void connectionStrings() throws Exception {
    Fuzzer fuzzer =
        Fuzzer.ofText(
            e -> e instanceof BundlorException && isDiscreet(e),
            text -> {
              MongoUri uri = MongoUri.parse(text);
              assertThat(uri.forDriver()).startsWith("mongodb");
              if (text.lastIndexOf("secret") < text.split("=", 2)[0].lastIndexOf('@')) {
                assertThat(uri.toString()).doesNotContain("secret");
              }
            });
    fuzzer.mutate(INPUTS, "mongodb://user:a%2Fsecret@one:1,[::1]:2/oak?w=1&tlsCAFile=ca.pem");
    fuzzer.feed(
        "mongodb://user:a@secret/b?c@one/oak", "mongodb://one" + ",two:2".repeat(30_000) + "/oak");
  }

  private static void assertComesBack(PropertyState property) {
    String text = Values.encode(property, Blob::toString);
    PropertyState again = Values.decode("p", text, BLOBS);
    assertThat(again.getType()).isEqualTo(property.getType());
    assertThat(Values.encode(again, Blob::toString)).isEqualTo(text);
  }

  private static void use(BundlePattern pattern) {
    assertThat(BundlePattern.decode(pattern.encode())).isEqualTo(pattern);
    String own = pattern.paths().get(0);
    pattern.matches(own);
    pattern.namesBelow(own);
  }

  private static String nested(int depth) {
    return "{\"a\":".repeat(depth) + "{}" + "}".repeat(depth);
  }

  private static boolean refusesWithoutQuoting(Throwable e) {
    return e instanceof FormatException
        && e.getCause() == null
        && e.getMessage()
            .matches(
                "(?s)The stored (value of property '.*' is|properties of a node are) malformed");
  }

  private static boolean isDiscreet(Throwable e) {
    return ExceptionUtils.stream(e).noneMatch(cause -> cause.toString().contains("secret"));
  }
}
