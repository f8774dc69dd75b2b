package org.bundlor.demo;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import javax.jcr.Node;
import javax.jcr.Repository;
import javax.jcr.RepositoryException;
import javax.jcr.Session;
import javax.jcr.query.Query;
import javax.security.auth.Subject;
import org.apache.jackrabbit.commons.JcrUtils;
import org.apache.jackrabbit.commons.cnd.ParseException;
import org.apache.jackrabbit.oak.spi.security.authentication.SystemSubject;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.index.BuildReport;
import org.bundlor.api.index.ReindexRequest;
import org.bundlor.api.index.Reindexer;
import org.bundlor.api.prefetch.PrefetchReport;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Stores, reindexes and searches the sample content, and tells a printer of lines what happened.
 */
@Component(name = "org.bundlor.Demo", service = Consumer.class)
public final class Demo implements Consumer<Consumer<String>> {
  private static final int HITS_SHOWN = 3;
  private static final Duration INDEX_OPENING = Duration.ofMinutes(1);

  private final Path definitionsFile;
  private final Repository repository;
  private final DocumentStore documents;
  private final Reindexer reindexer;

  @Activate
  public Demo(
      BundleContext context,
      @Reference Repository repository,
      @Reference DocumentStore documents,
      @Reference Reindexer reindexer) {
    this.definitionsFile = context.getDataFile("assets-index.json").toPath();
    this.repository = repository;
    this.documents = documents;
    this.reindexer = reindexer;
  }

  @Override
  public void accept(Consumer<String> out) {
    try {
      Session session =
          Subject.doAs(
              SystemSubject.INSTANCE,
              (PrivilegedExceptionAction<Session>) () -> repository.login(null, null));
      try {
        store(session, out);
        reindex(out);
        out.accept("\n3. Search, with Oak's query engine");
        search(
            session,
            "SELECT * FROM [app:Asset] WHERE CONTAINS(*, 'heron')"
                + " AND [jcr:content/metadata/place] = 'marsh'",
            out);
        search(
            session,
            "SELECT * FROM [nt:file] WHERE CONTAINS(*, 'otter')"
                + " AND ISCHILDNODE('/content/documents')",
            out);
      } finally {
        session.logout();
      }
    } catch (PrivilegedActionException
        | RepositoryException
        | IOException
        | ParseException
        | InterruptedException e) {
      throw new IllegalStateException("The demo failed: " + e, e);
    }
  }

  private void store(Session session, Consumer<String> out)
      throws RepositoryException, IOException, ParseException {
    out.accept("\n1. Store, through JCR");
    var content = new SampleContent(session);
    content.defineAssetType();
    out.accept("   Rule: app:Asset = " + SampleContent.ASSET_PATTERN);
    content.write();
    long nodes = countNodes(session.getNode(SampleContent.ROOT));
    long stored = countDocuments();
    out.accept(
        "   %d assets and %d HTML files are %d nodes in %d documents: bundling saved %d (%d%%)."
            .formatted(
                SampleContent.ASSETS,
                SampleContent.DOCUMENTS,
                nodes,
                stored,
                nodes - stored,
                100 * (nodes - stored) / nodes));
  }

  private void reindex(Consumer<String> out) throws IOException {
    out.accept("\n2. Reindex: export, prefetch, index, install");
    try (InputStream definitions = Demo.class.getResourceAsStream("assets-index.json")) {
      Files.copy(definitions, definitionsFile);
    }
    var request = ReindexRequest.of("/oak:index/files").withDefinitions(definitionsFile);
    BuildReport built = reindexer.reindex(request, Progress.NONE).build();
    out.accept("   The flat file has %d nodes.".formatted(built.nodes()));
    PrefetchReport prefetch = Objects.requireNonNull(built.prefetch(), "no prefetcher took part");
    out.accept(
        "   Prefetch fetched %d binaries (%d KiB); %d of the indexer's %d reads were hits."
            .formatted(
                prefetch.fetched(),
                prefetch.bytes() / 1024,
                prefetch.hits(),
                prefetch.hits() + prefetch.misses()));
    new TreeMap<>(built.documents())
        .forEach((index, count) -> out.accept("   %s has %d entries.".formatted(index, count)));
  }

  private static void search(Session session, String statement, Consumer<String> out)
      throws RepositoryException, InterruptedException {
    out.accept("   " + statement);
    // Oak opens an installed index in the background.
    Instant deadline = Instant.now().plus(INDEX_OPENING);
    List<String> hits = paths(session, statement);
    while (hits.isEmpty()) {
      if (Instant.now().isAfter(deadline)) {
        throw new BundlorException("The demo failed: the new index gives no hits.");
      }
      Thread.sleep(100);
      hits = paths(session, statement);
    }
    hits.stream().limit(HITS_SHOWN).forEach(path -> out.accept("     " + path));
    out.accept("     (%d hits in all)".formatted(hits.size()));
  }

  private static List<String> paths(Session session, String statement) throws RepositoryException {
    session.refresh(false);
    Query query = session.getWorkspace().getQueryManager().createQuery(statement, Query.JCR_SQL2);
    List<String> paths = new ArrayList<>();
    for (Node hit : JcrUtils.getNodes(query.execute())) {
      paths.add(hit.getPath());
    }
    return paths;
  }

  private static long countNodes(Node node) throws RepositoryException {
    long count = 1;
    for (Node child : JcrUtils.getChildNodes(node)) {
      count += countNodes(child);
    }
    return count;
  }

  private long countDocuments() {
    long count = 0;
    try (DocumentStore.Scan scan = documents.scan(Table.NODES, List.of())) {
      for (Document document = scan.next(); document != null; document = scan.next()) {
        if ((document.path() + "/").startsWith(SampleContent.ROOT + "/")) {
          count++;
        }
      }
    }
    return count;
  }
}
