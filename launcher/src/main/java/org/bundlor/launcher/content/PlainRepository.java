package org.bundlor.launcher.content;

import java.util.ArrayList;
import java.util.List;
import javax.jcr.RepositoryException;
import javax.jcr.Session;
import org.apache.commons.collections4.IterableUtils;
import org.apache.jackrabbit.oak.Oak;
import org.apache.jackrabbit.oak.Oak.OakDefaultComponents;
import org.apache.jackrabbit.oak.core.ContentRepositoryImpl;
import org.apache.jackrabbit.oak.jcr.repository.RepositoryImpl;
import org.apache.jackrabbit.oak.plugins.commit.ConflictHook;
import org.apache.jackrabbit.oak.plugins.commit.JcrConflictHandler;
import org.apache.jackrabbit.oak.plugins.index.CompositeIndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.IndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.IndexUpdateProvider;
import org.apache.jackrabbit.oak.plugins.index.lucene.LuceneIndexProvider;
import org.apache.jackrabbit.oak.query.QueryEngineSettings;
import org.apache.jackrabbit.oak.spi.commit.CommitHook;
import org.apache.jackrabbit.oak.spi.commit.CompositeEditorProvider;
import org.apache.jackrabbit.oak.spi.commit.CompositeHook;
import org.apache.jackrabbit.oak.spi.commit.EditorHook;
import org.apache.jackrabbit.oak.spi.query.CompositeQueryIndexProvider;
import org.apache.jackrabbit.oak.spi.security.OpenSecurityProvider;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.apache.jackrabbit.oak.spi.whiteboard.DefaultWhiteboard;
import org.bundlor.api.BundlorException;
import org.bundlor.lucene.StandaloneLucene;

/**
 * JCR on a repository that exists. It is assembled here because Oak's own builder always runs the
 * initializers. Whoever can open the store may do anything, so it has no access control.
 */
public final class PlainRepository implements AutoCloseable {
  private final LuceneIndexProvider lucene;
  private final RepositoryImpl repository;

  public PlainRepository(NodeStore store) {
    requireIn(store.getRoot());
    lucene = StandaloneLucene.queryProvider(store.getRoot());
    var defaults = new OakDefaultComponents();
    List<CommitHook> hooks = new ArrayList<>(IterableUtils.toList(defaults.commitHooks()));
    hooks.add(new ConflictHook(JcrConflictHandler.createJcrConflictHandler()));
    hooks.add(
        new EditorHook(
            CompositeEditorProvider.compose(IterableUtils.toList(defaults.editorProviders()))));
    hooks.add(indexHook());

    var settings = new QueryEngineSettings();
    // The limit protects a server from its users' queries. Here the user waits for all results.
    settings.setLimitReads(Long.MAX_VALUE);
    var security = new OpenSecurityProvider();
    var content =
        new ContentRepositoryImpl(
            store,
            CompositeHook.compose(hooks),
            Oak.DEFAULT_WORKSPACE_NAME,
            settings,
            CompositeQueryIndexProvider.compose(plus(defaults.queryIndexProviders(), lucene)),
            security,
            null,
            null);
    repository =
        new RepositoryImpl(content, new DefaultWhiteboard(), security, 1, null, false, false);
  }

  public static void requireIn(NodeState root) {
    if (!root.hasChildNode("jcr:system")) {
      throw new BundlorException(
          "The store has no /jcr:system, so it is not a JCR repository. Nothing was changed."
              + " Check --store.");
    }
  }

  /**
   * Updates the synchronous indexes. It fails on an unknown kind, which Oak would mark as broken.
   */
  public static CommitHook indexHook() {
    List<IndexEditorProvider> editors =
        plus(new OakDefaultComponents().indexEditorProviders(), StandaloneLucene.commitEditors());
    return new EditorHook(
        new IndexUpdateProvider(CompositeIndexEditorProvider.compose(editors), true));
  }

  public Session login() throws RepositoryException {
    return repository.login();
  }

  @Override
  public void close() {
    repository.shutdown();
    lucene.close();
  }

  private static <T> List<T> plus(Iterable<T> defaults, T extra) {
    List<T> all = new ArrayList<>(IterableUtils.toList(defaults));
    all.add(extra);
    return all;
  }
}
