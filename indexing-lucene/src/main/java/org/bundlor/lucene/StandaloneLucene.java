package org.bundlor.lucene;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.apache.jackrabbit.oak.api.jmx.IndexStatsMBean;
import org.apache.jackrabbit.oak.plugins.index.AsyncIndexUpdate;
import org.apache.jackrabbit.oak.plugins.index.IndexConstants;
import org.apache.jackrabbit.oak.plugins.index.IndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.lucene.LuceneIndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.lucene.LuceneIndexProvider;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.index.IndexDefinition;
import org.bundlor.api.index.Omissions;

/** What a program on a plain class path needs of Lucene. In a container, oak-lucene provides it. */
public final class StandaloneLucene {
  private StandaloneLucene() {}

  /**
   * Oak's query provider, on the indexes of one root. Pass it to Oak as a {@code
   * QueryIndexProvider}, also as an {@code Observer} if it should follow changes, and close it.
   */
  public static LuceneIndexProvider queryProvider(NodeState root) {
    LuceneIndexProvider provider = new LuceneIndexProvider();
    provider.contentChanged(root, CommitInfo.EMPTY);
    return provider;
  }

  /**
   * The editors for ordinary commits. They update the synchronous Lucene indexes, which Oak would
   * otherwise flag for a reindex, and leave near-real-time ones to their lane.
   */
  public static IndexEditorProvider commitEditors() {
    IndexEditorProvider lucene = new LuceneIndexEditorProvider();
    return (type, definition, root, callback) ->
        definition.hasProperty(IndexConstants.ASYNC_PROPERTY_NAME)
            ? null
            : lucene.getIndexEditor(type, definition, root, callback);
  }

  /**
   * Runs one cycle of a lane, such as {@code async}. Call it only if no other member is alive. A
   * lane with an index that may depend on the application's code is left as it is, with a note.
   *
   * @return the documents that were indexed without their text
   * @throws BundlorException if the cycle failed, which leaves the indexes as they were
   */
  public static Omissions runLane(NodeStore store, String lane, Progress progress) {
    NodeState root = store.getRoot();
    Optional<String> objection =
        new Lane(lane, root)
            .foreignIndexes().stream().map(index -> whyNotMaintained(index, root)).findFirst();
    if (objection.isPresent()) {
      progress.note(
          "The lane '%s' was not run, so queries find the latest changes once the application, or 'bundlor start', has indexed them. %s"
              .formatted(lane, objection.get()));
      return new Omissions(0, List.of());
    }
    progress.phase("Indexing", "documents", Progress.UNKNOWN);
    Path spool = FileUtils.getTempDirectory().toPath();
    try (Extraction extraction =
            Extractions.onClassPath(TextSettings.DEFAULTS).open(spool, progress);
        AsyncIndexUpdate cycle =
            new AsyncIndexUpdate(lane, store, new LaneEditors(extraction, progress))) {
      cycle.run();
      if (cycle.isFailing()) {
        IndexStatsMBean statistics = cycle.getIndexStats();
        String cause = statistics.getLatestError().lines().findFirst().orElse("");
        throw new BundlorException(
            "The indexing lane '%s' failed, so queries miss the latest changes: %s"
                .formatted(lane, cause.replaceFirst("^[\\w.]+Exception: ", "")));
      }
      return extraction.report();
    }
  }

  private static String whyNotMaintained(IndexDefinition index, NodeState root) {
    return Optional.of(index)
        .filter(IndexDefinition::isLucene)
        .flatMap(lucene -> DefinitionCheck.objection(lucene, root))
        .orElse(index.path() + " may need fields or parsers that only the application has.");
  }
}
