package org.bundlor.it.reindex;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.jackrabbit.oak.Oak;
import org.apache.jackrabbit.oak.api.ContentRepository;
import org.apache.jackrabbit.oak.api.QueryEngine;
import org.apache.jackrabbit.oak.api.ResultRow;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.plugins.index.lucene.LuceneIndexProvider;
import org.apache.jackrabbit.oak.plugins.index.property.PropertyIndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.memory.MemoryNodeStore;
import org.apache.jackrabbit.oak.query.QueryEngineSettings;
import org.apache.jackrabbit.oak.spi.query.QueryIndexProvider;
import org.apache.jackrabbit.oak.spi.security.OpenSecurityProvider;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.api.index.IndexDefinition;
import org.bundlor.lucene.StandaloneLucene;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.Trees;

/** Oak's query engine on a copy of one root. It has only Lucene indexes, and may not traverse. */
final class Answers implements AutoCloseable {
  private final LuceneIndexProvider indexes;
  private final ContentRepository repository;
  private final QueryEngine engine;

  Answers(NodeState root) {
    NodeStore copy = new MemoryNodeStore(root);
    QueryEngineSettings settings = new QueryEngineSettings();
    settings.setFailTraversal(true);
    indexes = StandaloneLucene.queryProvider(copy.getRoot());
    Oak oak =
        new Oak(copy)
            .with(new OpenSecurityProvider())
            .with(new PropertyIndexEditorProvider())
            .with((QueryIndexProvider) indexes)
            .with(settings);
    repository = oak.createContentRepository();
    engine = oak.createRoot().getQueryEngine();
  }

  /** Answers from indexes that Oak builds itself, by traversing a copy of the root. */
  static Answers byTraversal(NodeState root, List<IndexDefinition> definitions) {
    return new Answers(traversed(root, definitions));
  }

  /** A copy of the root, with those indexes. */
  static NodeState traversed(NodeState root, List<IndexDefinition> definitions) {
    NodeStore copy = new MemoryNodeStore(root);
    OakStores.commit(
        copy,
        builder -> {
          builder.getChildNode(":async").remove();
          for (IndexDefinition definition : definitions) {
            Trees.create(builder, definition.path()).remove();
            Trees.create(builder, definition.owner())
                .child("oak:index")
                .setChildNode(
                    definition.path().substring(definition.path().lastIndexOf('/') + 1),
                    definition.node())
                .setProperty("reindex", true);
          }
        });
    Repositories.runOakLane(copy);
    return copy.getRoot();
  }

  /** The paths of the files that have a word. */
  static List<String> filesWith(NodeStore store, String word) {
    try (Answers answers = new Answers(store.getRoot())) {
      return answers.to("select [jcr:path] from [nt:file] where contains(*, '" + word + "')");
    }
  }

  /** The first column of each row. */
  List<String> to(String query) {
    assertThat(plan(query)).as("the plan").contains("lucene:");
    return rows(query);
  }

  /** The same rows as {@code expected} gives, and in its order if the query asks for one. */
  void assertSameAs(Answers expected, String query) {
    List<String> rows = expected.to(query);
    assertThat(rows).as(query).isNotEmpty();
    if (query.contains("order by")) {
      assertThat(to(query)).as(query).isEqualTo(rows);
    } else {
      assertThat(to(query)).as(query).containsExactlyInAnyOrderElementsOf(rows);
    }
  }

  String plan(String query) {
    return rows("explain " + query).get(0);
  }

  @Override
  public void close() {
    indexes.close();
    try {
      ((Closeable) repository).close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> rows(String query) {
    try {
      List<String> rows = new ArrayList<>();
      for (ResultRow row : engine.executeQuery(query, "JCR-SQL2", Map.of(), Map.of()).getRows()) {
        rows.add(row.getValues()[0].getValue(Type.STRING));
      }
      return rows;
    } catch (ParseException e) {
      throw new IllegalArgumentException(query, e);
    }
  }
}
