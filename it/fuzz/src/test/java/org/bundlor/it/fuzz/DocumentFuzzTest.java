package org.bundlor.it.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.jackrabbit.oak.plugins.memory.StringBasedBlob;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.FormatException;
import org.bundlor.format.Ids;
import org.bundlor.format.Resolver;
import org.bundlor.format.RevisionVector;
import org.bundlor.format.Snapshot;
import org.bundlor.format.SplitName;
import org.bundlor.format.Values;
import org.bundlor.format.Write;
import org.bundlor.pipeline.transform.Transformer;
import org.junit.jupiter.api.Test;

/** Documents, through all that the store and the export do with one. */
class DocumentFuzzTest {
  private static final int INPUTS = 4000;
  private static final RevisionVector HEAD = RevisionVector.parse("r8-0-1,r8-0-2");
  private static final RevisionVector SWEPT = RevisionVector.parse("r2-0-1");

  /** A line is an id, a field and a value, or an id, a field, a key and a value. */
  private static final String REPOSITORY =
      """
      0:/ _deleted r1-0-1 false
      0:/ _revisions r1-0-1 c
      0:/ _revisions r3-0-2 c-r4-0-2
      0:/ _lastRev r0-0-1 r8-0-1
      1:/a _deleted r1-0-1 false
      1:/a _commitRoot r1-0-1 0
      1:/a _commitRoot r3-0-2 0
      1:/a _bc r3-0-2 true
      1:/a _revisions r9-0-1 c
      1:/a _prev r5-0-1 r2-0-1/1
      1:/a _stalePrev r1-0-1 0
      1:/a :doc-pattern r1-0-1 ["*"]
      1:/a b/:doc-self-path r1-0-1 "b"
      1:/a b/_p\\d r3-0-2 [1,2]
      1:/a t r9-0-1 "new"
      3:p/a/r5-0-1/1 _sdType 40
      3:p/a/r5-0-1/1 _prev r5-0-1 r2-0-1/0
      3:p/a/r5-0-1/0 _sdType 50
      3:p/a/r5-0-1/0 _revisions r5-0-1 c
      3:p/a/r5-0-1/0 t r5-0-1 "old"
      2:h00/c _path /a|/c
      2:h00/c _deleted r2-0-1 false
      2:h00/c _revisions r2-0-1 c
      """;

  private final Map<String, Document> sound = documents(REPOSITORY);
  private final Resolver resolver = new Resolver();

  @Test
  void theSampleReachesBundlesBranchesAndSplits() {
    assertThat(read(sound.get("1:/a"), sound)).isEqualTo(Map.of("t", "\"old\"", "b/_p.", "[1,2]"));
  }

  @Test
  void damagedBytes() throws Exception {
    new Fuzzer(FormatException.class::isInstance, bson -> use(Document.of(bson), sound))
        .mutate(INPUTS, sound.values().stream().map(Document::bytes).toList());
  }

  @Test
  void wellFormedBsonWithDamagedContent() throws Exception {
    Fuzzer.ofText(
            FormatException.class::isInstance,
            text -> {
              Map<String, Document> all = documents(text);
              for (Document document : all.values()) {
                use(document, all);
              }
            })
        .mutate(INPUTS, REPOSITORY);
  }

  @Test
  void aDamagedExistenceIsNotTakenForARemoval() throws Exception {
    Fuzzer.ofText(
            FormatException.class::isInstance,
            value -> {
              Document root =
                  Write.update(Ids.ROOT)
                      .setEntry(Fields.DELETED, "r1-0-1", value)
                      .applyTo(sound.get(Ids.ROOT));
              boolean exists = resolver.resolve(root, Snapshot.of(HEAD), SWEPT, sound::get);
              assertThat(value).isEqualTo(String.valueOf(!exists));
            })
        .mutate(100, "true", "false");
  }

  private void use(Document document, Map<String, Document> all) throws Exception {
    Ids.of(document.path());
    if (document.isSplit()) {
      SplitName name = SplitName.of(document);
      name.referrer(all.getOrDefault(Ids.of(name.mainPath()), document), all::get);
    } else {
      read(document, all).forEach((name, text) -> Values.decode(name, text, StringBasedBlob::new));
    }
    Transformer.Lookup lookup =
        (ids, bytes) -> Optional.of(ids.stream().map(all::get).filter(Objects::nonNull).toList());
    new Transformer(HEAD, SWEPT, PathScope.ALL, lookup)
        .transform(
            List.of(document.bytes()),
            (section, line) -> assertThat(section.path(line)).startsWith("/"));
    Write.updateUnchanged(document)
        .setEntry(Fields.REVISIONS, "ra-0-1", "c")
        .max(Fields.MODIFIED, 5)
        .applyTo(document);
    document.changes();
    document.touches();
    document.vector(Fields.LAST_REV);
    document.bundledPaths();
  }

  private Map<String, String> read(Document document, Map<String, Document> all) {
    Map<String, String> values = new HashMap<>();
    if (resolver.resolve(document, Snapshot.of(HEAD), SWEPT, all::get)) {
      for (int node = 0; node < resolver.nodeCount(); node++) {
        String prefix = node == 0 ? "" : resolver.relativePath(node) + "/";
        assertThat(prefix).doesNotStartWith("/");
        for (int p = resolver.firstProperty(node); p >= 0; p = resolver.nextProperty(p)) {
          values.put(prefix + resolver.name(p), resolver.value(p));
        }
      }
    }
    return values;
  }

  private static Map<String, Document> documents(String text) {
    Map<String, Write> writes = new LinkedHashMap<>();
    for (String line : text.replace("\0", "").lines().distinct().toList()) {
      String[] words = line.split(" ", 4);
      if (words.length == 4) {
        writes.computeIfAbsent(words[0], Write::insert).setEntry(words[1], words[2], words[3]);
      } else if (words.length == 3) {
        Object value = words[2].matches("\\d\\d") ? Long.valueOf(words[2]) : words[2];
        writes.computeIfAbsent(words[0], Write::insert).set(words[1], value);
      }
    }
    Map<String, Document> documents = new LinkedHashMap<>();
    writes.forEach((id, write) -> documents.put(id, write.inserted()));
    return documents;
  }
}
