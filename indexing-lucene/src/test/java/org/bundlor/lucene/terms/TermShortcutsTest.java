package org.bundlor.lucene.terms;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.jackrabbit.oak.plugins.index.lucene.LuceneIndexConstants;
import org.apache.lucene.codecs.Codec;
import org.apache.lucene.document.DoubleField;
import org.apache.lucene.document.Field.Store;
import org.apache.lucene.document.LongField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.AtomicReaderContext;
import org.apache.lucene.index.CheckIndex;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.DocsEnum;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.IndexableField;
import org.apache.lucene.index.LogDocMergePolicy;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.RAMDirectory;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.NumericUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TermShortcutsTest {
  private static final List<String> TEXTS =
      List.of("", " ", " ten spaces", " ééééé", "!", "$", "A", "Zebra", "heron", "é");

  @ParameterizedTest(name = "seed {0}, {1}, segments of {2}")
  @CsvSource({"1,oakCodec,1000", "2,Lucene46,1000", "3,oakCodec,13", "4,Lucene46,2"})
  void segmentsAreThoseOfAPlainWriter(long seed, String codec, int segment) throws IOException {
    List<String> plain = index(seed, codec, segment, false);

    assertThat(plain).hasSizeGreaterThan(1000);
    assertThat(index(seed, codec, segment, true)).isEqualTo(plain);
  }

  private static List<String> index(long seed, String codec, int segment, boolean isShort)
      throws IOException {
    var shortcuts = new TermShortcuts();
    var config =
        new IndexWriterConfig(LuceneIndexConstants.VERSION, LuceneIndexConstants.ANALYZER)
            .setCodec(isShort ? shortcuts.codec(Codec.forName(codec)) : Codec.forName(codec))
            .setMergePolicy(new LogDocMergePolicy())
            .setMergeScheduler(new SerialMergeScheduler())
            .setMaxBufferedDocs(segment);
    var random = new Random(seed);
    try (Directory directory = new RAMDirectory()) {
      try (IndexWriter writer = new IndexWriter(directory, config)) {
        for (int i = 0; i < 150; i++) {
          List<IndexableField> document = document(random);
          writer.addDocument(isShort ? shortcuts.fields(document) : document);
        }
      }
      assertThat(new CheckIndex(directory).checkIndex().clean).isTrue();
      return postings(directory);
    }
  }

  private static List<IndexableField> document(Random random) {
    List<IndexableField> fields = new ArrayList<>();
    for (int i = random.nextInt(4); i > 0; i--) {
      fields.add(new LongField("long", number(random), Store.NO));
      fields.add(new DoubleField("double", number(random) / 7.0, Store.NO));
      fields.add(
          switch (random.nextInt(5)) {
            case 0 -> new LongField("mixed", number(random), Store.NO);
            case 1 -> new LongField("mixed", number(random), Store.YES);
            case 2 -> new TextField("mixed", "grey heron", Store.NO);
            case 3 -> new StringField("mixed", coarseTermAsText(random), Store.NO);
            default -> new StringField("mixed", TEXTS.get(random.nextInt(TEXTS.size())), Store.NO);
          });
    }
    return fields;
  }

  private static long number(Random random) {
    return switch (random.nextInt(10)) {
      case 0 -> Long.MIN_VALUE;
      case 1 -> Long.MAX_VALUE;
      default -> random.nextLong() >> random.nextInt(Long.SIZE);
    };
  }

  private static String coarseTermAsText(Random random) {
    BytesRef term = new BytesRef();
    NumericUtils.longToPrefixCodedBytes(number(random), 4 * random.nextInt(1, 16), term);
    return term.utf8ToString();
  }

  private static List<String> postings(Directory directory) throws IOException {
    List<String> facts = new ArrayList<>();
    try (DirectoryReader reader = DirectoryReader.open(directory)) {
      for (AtomicReaderContext leaf : reader.leaves()) {
        for (String field : leaf.reader().fields()) {
          Terms terms = leaf.reader().terms(field);
          facts.add(field + " " + terms.getSumDocFreq() + " " + terms.getDocCount());
          TermsEnum each = terms.iterator(null);
          for (BytesRef term = each.next(); term != null; term = each.next()) {
            DocsEnum hits = each.docs(null, null);
            while (hits.nextDoc() != DocsEnum.NO_MORE_DOCS) {
              facts.add(term + " " + hits.docID() + " " + hits.freq());
            }
          }
        }
      }
    }
    return facts;
  }
}
