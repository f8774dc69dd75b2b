package org.bundlor.benchmarks.reindex;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.jackrabbit.oak.plugins.index.lucene.LuceneIndexDefinition;
import org.apache.jackrabbit.oak.plugins.index.lucene.directory.OakDirectory;
import org.apache.jackrabbit.oak.plugins.index.search.FieldNames;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStateUtils;
import org.apache.jackrabbit.oak.spi.state.ReadOnlyBuilder;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.Term;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.bundlor.benchmarks.reindex.Fixtures.Fixture;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.bundlor.mongo.MongoDocumentStore;

/**
 * What a finished index holds, to compare with the other side's.
 *
 * @param hits for each of the fixture's words, the number of documents that have it
 */
public record Contents(int documents, Map<String, Integer> hits) {
  static Contents installed(Fixture fixture, BlobStore blobs) throws IOException {
    try (var documents = MongoDocumentStore.open(fixture.uri());
        var store = BundlorNodeStore.openReadOnly(documents, blobs, StoreSettings.defaults())) {
      NodeState index = NodeStateUtils.getNode(store.getRoot(), fixture.index());
      var definition = new LuceneIndexDefinition(store.getRoot(), index, fixture.index());
      return of(fixture, new OakDirectory(new ReadOnlyBuilder(index), definition, true));
    }
  }

  /** Of the one index that lies somewhere in this folder. */
  static Contents below(Fixture fixture, Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      Path data = paths.filter(path -> path.endsWith("data")).findFirst().orElseThrow();
      return of(fixture, FSDirectory.open(data.toFile()));
    }
  }

  private static Contents of(Fixture fixture, Directory directory) throws IOException {
    try (directory;
        DirectoryReader reader = DirectoryReader.open(directory)) {
      Map<String, Integer> hits = new LinkedHashMap<>();
      for (String word : fixture.words()) {
        hits.put(word, reader.docFreq(new Term(FieldNames.FULLTEXT, word)));
      }
      var contents = new Contents(reader.numDocs(), hits);
      if (contents.documents != fixture.documents() || hits.containsValue(0)) {
        throw new IllegalStateException("The index is incomplete: " + contents);
      }
      return contents;
    }
  }
}
