package org.bundlor.benchmarks.reindex;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.function.FailableConsumer;
import org.apache.commons.lang3.function.FailableRunnable;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.apache.jackrabbit.oak.plugins.blob.datastore.DataStoreBlobStore;
import org.apache.jackrabbit.oak.plugins.blob.datastore.OakFileDataStore;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.commit.EmptyHook;
import org.apache.jackrabbit.oak.spi.lifecycle.RepositoryInitializer;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bson.Document;
import org.bundlor.benchmarks.Databases;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.bundlor.mongo.MongoDocumentStore;
import org.bundlor.rules.LayeredRules;
import org.bundlor.testing.AssetRepository;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;

/** The repositories to index. Bundlor's store writes each once, and later runs find it. */
public final class Fixtures implements AutoCloseable {
  private static final int FILES_PER_FOLDER = 100;

  private final String server;
  private final MongoClient client;
  private final Path project;
  private final Path work;

  /**
   * A repository whose lane is up to date, and which lacks the index.
   *
   * @param blobs its file data store
   * @param documents how many the index must hold
   * @param words some that the index must find
   */
  public record Fixture(
      String server,
      String database,
      Path blobs,
      Path definitions,
      String index,
      int documents,
      List<String> words) {
    String uri() {
      return TestMongo.withDatabase(server, database);
    }
  }

  public Fixtures(String server, Path project, Path work) {
    this.server = server;
    this.client = MongoClients.create(server);
    this.project = project;
    this.work = work;
  }

  public Fixture assets(int count) throws Exception {
    Fixture fixture = named("assets", count, "/oak:index/assets", Assets.WORDS.subList(0, 8));
    once(
        fixture.database(),
        () -> write(fixture, store -> new Assets(1).populate(store, 0, count, 500)));
    return fixture;
  }

  /** MongoDB copies each folder of assets nine times, under other names. */
  public Fixture tenfoldAssets(int count) throws Exception {
    Fixture original = assets(count);
    Fixture fixture = named("assets", 10 * count, original.index(), original.words());
    List<Document> copies = new ArrayList<>();
    for (int copy = 1; copy < 10; copy++) {
      copies.add(
          Document.parse(
              """
              {$unionWith: {coll: 'nodes', pipeline: [
                {$match: {_id: {$regex: '^[0-9]+:%1$s/f'}}},
                {$set: {_id: {$replaceOne: {input: '$_id', find: '%1$s/f', replacement: '%1$s/g%2$d'}}}}
              ]}}
              """
                  .formatted(Assets.ROOT, copy)));
    }
    once(fixture.database(), () -> copy(original, fixture, copies));
    return fixture;
  }

  Fixture files(int count) throws Exception {
    List<String> words = new ArrayList<>();
    for (int i = 0; i < FileType.values().length; i++) {
      words.addAll(
          List.of(Article.marker(i), Article.marker(count - 1 - i), Prose.word(1 << (3 * i))));
    }
    Fixture fixture = named("files", count, "/oak:index/documents", words);
    if (Files.notExists(fixture.blobs())) {
      // The folder of binaries was cleaned, or is another one than last time.
      finished().deleteMany(Filters.in("_id", fixture.database(), fixture.database() + "_s3"));
    }
    once(fixture.database(), () -> write(fixture, store -> addFiles(store, count)));
    once(fixture.database() + "_s3", () -> DistantS3.fill(fixture));
    return fixture;
  }

  /** A copy to install an index in. It shares the binaries, and replaces the previous copy. */
  Fixture scratchCopy(Fixture of) {
    var copy =
        new Fixture(
            server,
            "bench_reindex_copy",
            of.blobs(),
            of.definitions(),
            of.index(),
            of.documents(),
            of.words());
    copy(of, copy, List.of());
    return copy;
  }

  /** Removes the index that an earlier run has installed. A copy would take too long. */
  public Fixture withoutIndex(Fixture fixture) {
    try (var documents = MongoDocumentStore.open(fixture.uri());
        var store = open(documents, fixture)) {
      String name = PathUtils.getName(fixture.index());
      OakStores.commit(store, root -> root.child("oak:index").getChildNode(name).remove());
    }
    return fixture;
  }

  private static BundlorNodeStore open(MongoDocumentStore documents, Fixture fixture) {
    return BundlorNodeStore.open(
        documents, openBlobs(fixture), new LayeredRules(), StoreSettings.defaults());
  }

  /** Does the work unless the server remembers that it has been finished. */
  private void once(String name, FailableRunnable<Exception> preparation) throws Exception {
    if (finished().countDocuments(Filters.eq(name)) == 0) {
      System.err.println("Preparing " + name);
      preparation.run();
      finished().insertOne(new Document("_id", name));
    }
  }

  /** Inlines no file, so that each one has to be fetched. */
  static DataStoreBlobStore openBlobs(Fixture fixture) {
    var files = new OakFileDataStore();
    files.setPath(fixture.blobs().toString());
    files.setMinRecordLength(100);
    files.init(null);
    return new DataStoreBlobStore(files);
  }

  private MongoCollection<Document> finished() {
    return client.getDatabase("bench").getCollection("finished");
  }

  private Fixture named(String kind, int count, String index, List<String> words) {
    return new Fixture(
        server,
        "bench_reindex_%s_%d".formatted(kind, count),
        work.resolve(kind.equals("files") ? "blobs-files-" + count : "blobs-assets"),
        project.resolve("benchmarks/src/main/definitions/" + kind + ".json"),
        index,
        count,
        words);
  }

  private void copy(Fixture from, Fixture to, List<Document> nodeStages) {
    Databases.copy(
        client.getDatabase(from.database()), client.getDatabase(to.database()), nodeStages);
  }

  private void write(Fixture fixture, FailableConsumer<NodeStore, Exception> content)
      throws Exception {
    client.getDatabase(fixture.database()).drop();
    try (var documents = MongoDocumentStore.open(fixture.uri());
        var store = open(documents, fixture)) {
      new AssetRepository(RepositoryInitializer.DEFAULT).createIn(store);
      content.accept(store);
      OakStores.commit(
          store, root -> root.child("oak:index").child("counter").setProperty("reindex", false));
      String lane = store.checkpoint(Duration.ofDays(3650).toMillis());
      OakStores.commit(store, root -> root.child(":async").setProperty("async", lane));
    }
  }

  private static void addFiles(NodeStore store, int count) throws Exception {
    for (int first = 0; first < count; first += FILES_PER_FOLDER) {
      NodeBuilder root = store.getRoot().builder();
      NodeBuilder folder =
          Trees.create(root, "/content/documents/f%04d".formatted(first / FILES_PER_FOLDER));
      for (int number = first; number < Math.min(count, first + FILES_PER_FOLDER); number++) {
        FileType type = FileType.of(number);
        var content = new ByteArrayInputStream(type.write(Article.numbered(number)));
        Instant modified = Instant.ofEpochMilli(1_600_000_000_001L + number * 3_600_000L);
        folder
            .child(type.fileName(number))
            .setProperty("jcr:primaryType", "nt:file", Type.NAME)
            .child("jcr:content")
            .setProperty("jcr:primaryType", "oak:Resource", Type.NAME)
            .setProperty("jcr:mimeType", type.mediaType)
            .setProperty("jcr:lastModified", modified.toString(), Type.DATE)
            .setProperty("jcr:data", store.createBlob(content));
      }
      store.merge(root, EmptyHook.INSTANCE, CommitInfo.EMPTY);
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
