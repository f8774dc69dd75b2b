package org.bundlor.it.reindex;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.jackrabbit.oak.plugins.index.lucene.spi.IndexFieldProvider;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStateUtils;
import org.bundlor.api.Progress;
import org.bundlor.api.export.DocumentSource;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.export.Exporter;
import org.bundlor.api.index.ReindexReport;
import org.bundlor.api.index.ReindexRequest;
import org.bundlor.api.mongo.MongoUri;
import org.bundlor.api.prefetch.BlobPrefetcher;
import org.bundlor.api.store.Checkpoints;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.download.MongoDownloader;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.bundlor.impl.embedded.EmbeddedDocumentStore;
import org.bundlor.impl.embedded.FileBlobStores;
import org.bundlor.lucene.InstallTarget;
import org.bundlor.lucene.LuceneIndexer;
import org.bundlor.lucene.StandaloneLucene;
import org.bundlor.lucene.TextSettings;
import org.bundlor.mongo.MongoDocumentStore;
import org.bundlor.pipeline.export.PipelinedExporter;
import org.bundlor.pipeline.reindex.ReindexJob;
import org.bundlor.pipeline.source.StoreSource;
import org.bundlor.prefetch.PrefetchSettings;
import org.bundlor.prefetch.WindowedPrefetcher;
import org.bundlor.rules.LayeredRules;

/** Bundlor's plain classes, wired to one repository. The fields apply to the next reindex. */
final class Site implements AutoCloseable {
  boolean isAlone = true;
  int threads = 1;
  List<IndexFieldProvider> providers = List.of();
  Duration patience = Duration.ZERO;
  PrefetchSettings prefetch = PrefetchSettings.DEFAULTS;
  BlobPrefetcher otherPrefetcher;
  TextSettings text = TextSettings.DEFAULTS;
  Consumer<String> onPhase = phase -> {};
  Runnable onFirstIndexedNode = () -> {};
  Runnable onEachIndexedNode = () -> {};
  Runnable onFirstCaughtUpDocument = () -> {};
  Runnable onEachCaughtUpDocument = () -> {};
  final List<String> notes = new CopyOnWriteArrayList<>();

  /** What the indexer and the prefetch asked of the blob store: a method and an id each. */
  final List<String> blobCalls = new CopyOnWriteArrayList<>();

  private final Path folder;
  private final DocumentStore documents;
  private final BlobStore blobs;
  private final BundlorNodeStore store;
  private final Checkpoints checkpoints;
  private final Exporter exporter;

  private Site(Path folder, DocumentStore documents, BlobStore blobs, DocumentSource source) {
    this.folder = folder;
    this.documents = documents;
    this.blobs = blobs;
    StoreSettings settings = StoreSettings.defaults().withInvisible(true);
    store = BundlorNodeStore.open(documents, blobs, new LayeredRules(), settings);
    checkpoints = store.storedCheckpoints();
    exporter = new PipelinedExporter(source, checkpoints);
    work().toFile().mkdirs();
  }

  static Site embedded(Path folder) {
    DocumentStore documents = EmbeddedDocumentStore.open(folder.resolve("store"));
    BlobStore blobs = FileBlobStores.open(folder.resolve("binaries"));
    return new Site(folder, documents, blobs, new StoreSource(documents));
  }

  static Site mongo(Path folder, String uri) {
    MongoDocumentStore documents = MongoDocumentStore.open(uri);
    return new Site(
        folder, documents, documents.blobStore(), new MongoDownloader(MongoUri.parse(uri)));
  }

  BundlorNodeStore store() {
    return store;
  }

  Checkpoints checkpoints() {
    return checkpoints;
  }

  Path work() {
    return folder.resolve("work");
  }

  Path blobFolder() {
    return folder.resolve("binaries");
  }

  NodeState node(String path) {
    return NodeStateUtils.getNode(store.getRoot(), path);
  }

  String checkpoint() {
    return checkpoints.create(Duration.ofHours(1), Map.of()).name();
  }

  String laneCheckpoint() {
    return node("/:async").getString("async");
  }

  /** Returns the name of the checkpoint. */
  String export(ExportRequest request) {
    return exporter.export(request, new Hooks()).file().checkpoint();
  }

  ReindexReport reindex(ReindexRequest request) {
    BlobStore blobs = watchedBlobs();
    return new ReindexJob(
            store,
            checkpoints,
            exporter,
            new LuceneIndexer(store, blobs, () -> new InstallTarget(store, isAlone, patience))
                .withText(text)
                .withThreads(threads)
                .withFieldProviders(() -> providers),
            () ->
                Optional.ofNullable(otherPrefetcher)
                    .or(
                        () ->
                            Optional.ofNullable(prefetch)
                                .map(chosen -> new WindowedPrefetcher(blobs, chosen))),
            work())
        .reindex(request, new Hooks());
  }

  /** Runs the lane as the import command does. */
  void runLane() {
    StandaloneLucene.runLane(store, "async", new Hooks());
  }

  @Override
  public void close() throws Exception {
    store.close();
    blobs.close();
    documents.close();
  }

  private BlobStore watchedBlobs() {
    InvocationHandler recorder =
        (proxy, method, arguments) -> {
          blobCalls.add(method.getName() + " " + (arguments == null ? "" : arguments[0]));
          try {
            return method.invoke(blobs, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (BlobStore)
        Proxy.newProxyInstance(
            Site.class.getClassLoader(), new Class<?>[] {BlobStore.class}, recorder);
  }

  private final class Hooks implements Progress {
    private volatile Runnable onFirstStep;
    private volatile boolean isIndexing;
    private volatile boolean isCatchingUp;

    @Override
    public void phase(String name, String unit, long total) {
      onPhase.accept(name);
      isIndexing = name.equals("Indexing");
      isCatchingUp = name.equals("Catching up");
      onFirstStep =
          Map.of("Indexing", onFirstIndexedNode, "Catching up", onFirstCaughtUpDocument).get(name);
    }

    @Override
    public void advance(long count) {
      Runnable action = onFirstStep;
      onFirstStep = null;
      if (action != null) {
        action.run();
      }
      if (isIndexing) {
        onEachIndexedNode.run();
      }
      if (isCatchingUp) {
        onEachCaughtUpDocument.run();
      }
    }

    @Override
    public void note(String message) {
      notes.add(message);
    }
  }
}
