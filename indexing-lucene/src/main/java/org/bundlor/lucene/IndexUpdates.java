package org.bundlor.lucene;

import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.plugins.index.IndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.IndexUpdate;
import org.apache.jackrabbit.oak.plugins.index.IndexUpdateCallback;
import org.apache.jackrabbit.oak.spi.commit.EditorDiff;
import org.apache.jackrabbit.oak.spi.commit.VisibleEditor;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.jspecify.annotations.Nullable;

/** Keeps the indexes that a job was not asked about in step, and does nothing else to them. */
final class IndexUpdates {
  private IndexUpdates() {}

  /**
   * Applies a change to the indexes in {@code builder} for which the provider has an editor. Oak
   * would flag the others for a reindex, and rebuild those that are flagged; this does neither.
   *
   * @param lane null for the synchronous indexes
   */
  static void apply(
      IndexEditorProvider editors,
      @Nullable String lane,
      NodeState before,
      NodeState after,
      NodeBuilder builder)
      throws CommitFailedException {
    IndexUpdate update = new IndexUpdate(editors, lane, after, builder, IndexUpdateCallback.NOOP);
    update.setIgnoreReindexFlags(true);
    update.withMissingProviderStrategy(
        new IndexUpdate.MissingIndexProviderStrategy() {
          @Override
          public void onMissingIndex(String type, NodeBuilder definition, String indexPath) {}
        });
    CommitFailedException failure = EditorDiff.process(VisibleEditor.wrap(update), before, after);
    if (failure != null) {
      throw failure;
    }
  }
}
