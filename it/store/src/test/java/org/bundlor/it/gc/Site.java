package org.bundlor.it.gc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bundlor.testing.OakStores.commit;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.apache.jackrabbit.oak.spi.blob.GarbageCollectableBlobStore;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.api.Progress;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.IdRange;
import org.bundlor.format.Ids;
import org.bundlor.format.Write;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.bundlor.impl.check.Fault;
import org.bundlor.impl.check.StoreCheck;
import org.bundlor.impl.cluster.Repositories;
import org.bundlor.impl.embedded.EmbeddedDocumentStore;
import org.bundlor.impl.embedded.FileBlobStores;
import org.bundlor.impl.gc.RevisionCollector;
import org.bundlor.impl.gc.RevisionReport;
import org.bundlor.mongo.MongoDocumentStore;
import org.bundlor.rules.LayeredRules;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;

/** An empty store for a maintenance test, and all that the test opens on it. */
public final class Site implements AutoCloseable {
  public static final StoreSettings SETTINGS =
      StoreSettings.defaults().withSyncInterval(Duration.ofMillis(20));

  public final DocumentStore documents;
  public final GarbageCollectableBlobStore blobs;

  /** Null for the embedded store. */
  public final TestMongo mongo;

  private final List<AutoCloseable> opened = new ArrayList<>();

  private Site(DocumentStore documents, BlobStore blobs, TestMongo mongo) {
    this.documents = documents;
    this.blobs = (GarbageCollectableBlobStore) blobs;
    this.mongo = mongo;
    opened.add(mongo == null ? () -> {} : mongo);
    opened.add(documents);
  }

  public static Site embedded(Path directory, Path dataStore) {
    return new Site(EmbeddedDocumentStore.open(directory), FileBlobStores.open(dataStore), null);
  }

  public static Site embedded(Path directory) {
    return embedded(directory, EmbeddedDocumentStore.blobDirectory(directory));
  }

  public static Site mongo() {
    return mongo(TestMongo.fresh());
  }

  public static Site mongo(TestMongo database) {
    MongoDocumentStore documents = MongoDocumentStore.open(database.uri());
    return new Site(documents, documents.blobStore(), database);
  }

  public BundlorNodeStore member() {
    return member(documents, SETTINGS);
  }

  public BundlorNodeStore member(DocumentStore through, StoreSettings settings) {
    BundlorNodeStore member = BundlorNodeStore.open(through, blobs, new LayeredRules(), settings);
    opened.add(member);
    return member;
  }

  /** Runs a member for as long as the work takes. */
  public void write(Consumer<BundlorNodeStore> work) {
    try (var member = BundlorNodeStore.open(documents, blobs, new LayeredRules(), SETTINGS)) {
      work.accept(member);
    }
  }

  /** A reader with cold caches. */
  public BundlorNodeStore reader() {
    BundlorNodeStore reader =
        BundlorNodeStore.openReadOnly(documents, blobs, StoreSettings.defaults());
    opened.add(reader);
    return reader;
  }

  /** Oak with cold caches. */
  public DocumentNodeStore oakReader() {
    DocumentNodeStore oak = OakStores.openReadOnly(mongo.uri());
    opened.add(oak::dispose);
    return oak;
  }

  /** Collects everything that has been published, at once. */
  public RevisionReport collect() {
    return collect(Duration.ZERO, false);
  }

  public RevisionReport collect(Duration olderThan, boolean dryRun) {
    // A revision can lie a moment ahead of the clock.
    long newest = Repositories.root(documents).vector(Fields.LAST_REV).newestTimestamp();
    while (documents.currentTimeMillis() <= newest) {
      Thread.onSpinWait();
    }
    return new RevisionCollector(documents, Duration.ZERO)
        .collect(olderThan, dryRun, Progress.NONE);
  }

  public List<Fault> faults() {
    blobs.clearCache();
    return new StoreCheck(documents, blobs).run(Progress.NONE).faults();
  }

  public Document document(String path) {
    return documents.find(Table.NODES, Ids.of(path));
  }

  public List<Document> all(Table table) {
    return documents.query(table, IdRange.ALL, 1_000_000);
  }

  public List<Document> splits() {
    return all(Table.NODES).stream().filter(Document::isSplit).toList();
  }

  /** Changes the store behind the members' backs. */
  public void plant(Write write) {
    assertThat(documents.write(Table.NODES, write)).isTrue();
  }

  /** Sets a property in one commit after another, so that its document is split. */
  public static void heat(NodeStore store, String path, int from, int to) {
    for (long value = from; value < to; value++) {
      long next = value;
      commit(store, root -> Trees.create(root, path).setProperty("n", next));
    }
  }

  /** A binary too large to be inlined. */
  public static Blob binary(NodeStore store, int seed) {
    try {
      return store.createBlob(new ByteArrayInputStream(bytes(seed)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] bytes(int seed) {
    byte[] bytes = new byte[20_000];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  @Override
  public void close() throws Exception {
    while (!opened.isEmpty()) {
      opened.remove(opened.size() - 1).close();
    }
  }
}
