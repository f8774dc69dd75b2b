package org.bundlor.lucene;

import java.util.List;
import java.util.Map;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.plugins.commit.AnnotatingConflictHandler;
import org.apache.jackrabbit.oak.plugins.commit.ConflictHook;
import org.apache.jackrabbit.oak.plugins.commit.ConflictValidatorProvider;
import org.apache.jackrabbit.oak.plugins.index.CompositeIndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.IndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.property.PropertyIndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.reference.ReferenceEditorProvider;
import org.apache.jackrabbit.oak.spi.commit.CommitContext;
import org.apache.jackrabbit.oak.spi.commit.CommitHook;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.commit.CompositeHook;
import org.apache.jackrabbit.oak.spi.commit.EditorHook;
import org.apache.jackrabbit.oak.spi.commit.SimpleCommitContext;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStore;

/** Commits changes to index definitions and lanes. */
final class IndexCommit {
  private IndexCommit() {}

  static void merge(NodeStore store, NodeBuilder builder) throws CommitFailedException {
    CommitHook hooks =
        new CompositeHook(
            ConflictHook.of(new AnnotatingConflictHandler()),
            new EditorHook(new ConflictValidatorProvider()),
            IndexCommit::updateSynchronousIndexes);
    Map<String, Object> context = Map.of(CommitContext.NAME, new SimpleCommitContext());
    store.merge(builder, hooks, new CommitInfo(CommitInfo.OAK_UNKNOWN, null, context));
  }

  /** A definition is content too: the node type and identifier indexes must know its nodes. */
  private static NodeState updateSynchronousIndexes(
      NodeState before, NodeState after, CommitInfo info) throws CommitFailedException {
    NodeBuilder builder = after.builder();
    IndexEditorProvider editors =
        CompositeIndexEditorProvider.compose(
            List.of(new PropertyIndexEditorProvider(), new ReferenceEditorProvider()));
    IndexUpdates.apply(editors, null, before, after, builder);
    return builder.getNodeState();
  }
}
