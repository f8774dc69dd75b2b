package org.bundlor.it.reindex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.apache.jackrabbit.oak.Oak;
import org.apache.jackrabbit.oak.api.ContentRepository;
import org.apache.jackrabbit.oak.api.ContentSession;
import org.apache.jackrabbit.oak.api.Root;
import org.apache.jackrabbit.oak.api.Tree;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.plugins.document.spi.JournalProperty;
import org.apache.jackrabbit.oak.plugins.document.spi.JournalPropertyBuilder;
import org.apache.jackrabbit.oak.plugins.document.spi.JournalPropertyService;
import org.apache.jackrabbit.oak.plugins.index.lucene.IndexCopier;
import org.apache.jackrabbit.oak.plugins.index.lucene.IndexTracker;
import org.apache.jackrabbit.oak.plugins.index.lucene.LuceneIndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.lucene.LuceneIndexProvider;
import org.apache.jackrabbit.oak.plugins.index.lucene.hybrid.DocumentQueue;
import org.apache.jackrabbit.oak.plugins.index.lucene.hybrid.ExternalObserverBuilder;
import org.apache.jackrabbit.oak.plugins.index.lucene.hybrid.LocalIndexObserver;
import org.apache.jackrabbit.oak.plugins.index.lucene.hybrid.LuceneJournalPropertyService;
import org.apache.jackrabbit.oak.plugins.index.lucene.hybrid.NRTIndexFactory;
import org.apache.jackrabbit.oak.plugins.index.lucene.reader.DefaultIndexReaderFactory;
import org.apache.jackrabbit.oak.plugins.index.lucene.util.LuceneIndexDefinitionBuilder;
import org.apache.jackrabbit.oak.plugins.index.property.PropertyIndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.reference.ReferenceEditorProvider;
import org.apache.jackrabbit.oak.spi.commit.Observable;
import org.apache.jackrabbit.oak.spi.mount.Mounts;
import org.apache.jackrabbit.oak.spi.query.QueryIndexProvider;
import org.apache.jackrabbit.oak.spi.security.OpenSecurityProvider;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.apache.jackrabbit.oak.spi.whiteboard.DefaultWhiteboard;
import org.apache.jackrabbit.oak.spi.whiteboard.Whiteboard;
import org.apache.jackrabbit.oak.stats.Clock;
import org.apache.jackrabbit.oak.stats.StatisticsProvider;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.bundlor.impl.journal.ServedProperties;
import org.bundlor.mongo.MongoDocumentStore;
import org.bundlor.rules.LayeredRules;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lucene's {@code nrt} and {@code sync} indexes learn of other members' changes by the journal. */
@Tag("mongo")
class NearRealTimeTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration RHYTHM = Duration.ofMillis(50);
  private static final JournalPropertyService LUCENE = new LuceneJournalPropertyService(5000);

  @TempDir Path folder;
  @AutoClose private final TestMongo mongo = TestMongo.fresh();

  @ParameterizedTest
  @ValueSource(strings = {"nrt", "sync"})
  void oakAndBundlorFindEachOthersChangesWithoutTheLane(String mode) throws Exception {
    try (MongoDocumentStore documents = MongoDocumentStore.open(mongo.uri());
        BundlorNodeStore bundlor = open(documents, LUCENE)) {
      createIndex(bundlor, mode);
      DocumentNodeStore oak = openOak();
      try (Application ours = new Application(bundlor, folder.resolve("ours"));
          Application oaks = new Application(oak, folder.resolve("oaks"))) {
        // Lucene follows only the indexes that a member has used.
        assertThat(ours.findGrey()).containsExactly("/heron");
        assertThat(oaks.findGrey()).containsExactly("/heron");

        ours.addGrey("dove");
        await().atMost(PATIENCE).until(() -> oaks.findGrey().contains("/dove"));
        oaks.addGrey("goose");
        await().atMost(PATIENCE).until(() -> ours.findGrey().contains("/goose"));
      } finally {
        oak.dispose();
      }
    }
  }

  @Test
  void aPropertyThatIsTooLargeOrUnreadableHoldsNoMemberUp() throws Exception {
    try (MongoDocumentStore documents = MongoDocumentStore.open(mongo.uri());
        BundlorNodeStore writer = open(documents, new Misfit());
        BundlorNodeStore reader = open(documents, new Misfit())) {
      OakStores.commit(writer, root -> root.child("heron"));

      assertThat(reader.isVisible(writer.getVisibilityToken(), PATIENCE.toMillis())).isTrue();
      assertThat(reader.getRoot().hasChildNode("heron")).isTrue();
    }
  }

  private static BundlorNodeStore open(
      MongoDocumentStore documents, JournalPropertyService service) {
    StoreSettings settings =
        StoreSettings.defaults()
            .withSyncInterval(RHYTHM)
            .withJournalProperties(() -> new ServedProperties(() -> List.of(service)));
    return BundlorNodeStore.open(documents, documents.blobStore(), new LayeredRules(), settings);
  }

  private DocumentNodeStore openOak() {
    Whiteboard whiteboard = new DefaultWhiteboard();
    whiteboard.register(JournalPropertyService.class, LUCENE, Map.of());
    return OakStores.open(
        mongo.uri(),
        builder ->
            builder
                .setAsyncDelay((int) RHYTHM.toMillis())
                .getJournalPropertyHandlerFactory()
                .start(whiteboard));
  }

  private static void createIndex(BundlorNodeStore store, String mode) {
    Repositories.initialize(store);
    var index = new LuceneIndexDefinitionBuilder();
    index.async("async", mode).indexRule("nt:base").property("colour").propertyIndex();
    OakStores.commit(
        store,
        root -> {
          root.child("oak:index").setChildNode("colours", index.build());
          root.child("heron")
              .setProperty("jcr:primaryType", "nt:unstructured", Type.NAME)
              .setProperty("colour", "grey");
        });
    Repositories.runOakLane(store);
    store.publish();
  }

  /** Oak's Lucene on one member, wired as its OSGi service does it. */
  private static final class Application implements AutoCloseable {
    private final NRTIndexFactory recent;
    private final LuceneIndexProvider indexes;
    private final ContentRepository repository;
    private final ContentSession session;

    Application(NodeStore store, Path folder) throws Exception {
      Executor atOnce = Runnable::run;
      StatisticsProvider none = StatisticsProvider.NOOP;
      var copier = new IndexCopier(atOnce, Files.createDirectories(folder).toFile());
      recent = new NRTIndexFactory(copier, Clock.SIMPLE, 0, none);
      var readers = new DefaultIndexReaderFactory(Mounts.defaultMountInfoProvider(), copier);
      var tracker = new IndexTracker(readers, recent);
      var queue = new DocumentQueue(100, tracker, atOnce);
      var editors = new LuceneIndexEditorProvider(copier);
      editors.setIndexingQueue(queue);
      indexes = new LuceneIndexProvider(tracker);
      Observable changes = (Observable) store;
      changes.addObserver(indexes);
      changes.addObserver(new LocalIndexObserver(queue, none));
      changes.addObserver(new ExternalObserverBuilder(queue, tracker, none, atOnce, 100).build());
      repository =
          new Oak(store)
              .with(new OpenSecurityProvider())
              .with(new PropertyIndexEditorProvider())
              .with(new ReferenceEditorProvider())
              .with(editors)
              .with((QueryIndexProvider) indexes)
              .createContentRepository();
      session = repository.login(null, null);
    }

    void addGrey(String name) throws Exception {
      Root root = session.getLatestRoot();
      Tree bird = root.getTree("/").addChild(name);
      bird.setProperty("jcr:primaryType", "nt:unstructured", Type.NAME);
      bird.setProperty("colour", "grey");
      root.commit();
    }

    List<String> findGrey() throws ParseException {
      String query = "select * from [nt:base] where colour = 'grey' option(traversal fail)";
      List<String> paths = new ArrayList<>();
      session
          .getLatestRoot()
          .getQueryEngine()
          .executeQuery(query, "JCR-SQL2", Map.of(), Map.of())
          .getRows()
          .forEach(row -> paths.add(row.getPath()));
      return paths;
    }

    @Override
    public void close() throws IOException {
      session.close();
      ((Closeable) repository).close();
      indexes.close();
      recent.close();
    }
  }

  private static final class Misfit
      implements JournalPropertyService, JournalPropertyBuilder<JournalProperty> {
    @Override
    public String getName() {
      return "misfit";
    }

    @Override
    public JournalPropertyBuilder<JournalProperty> newBuilder() {
      return this;
    }

    @Override
    public void addProperty(JournalProperty property) {}

    @Override
    public String buildAsString() {
      return "x".repeat(17 << 20);
    }

    @Override
    public void addSerializedProperty(String text) {
      throw new IllegalArgumentException("unreadable");
    }

    @Override
    public JournalProperty build() {
      throw new IllegalStateException("nothing was read");
    }
  }
}
