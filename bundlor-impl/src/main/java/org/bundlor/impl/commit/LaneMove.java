package org.bundlor.impl.commit;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.plugins.index.AsyncIndexUpdate;
import org.apache.jackrabbit.oak.plugins.memory.StringPropertyState;
import org.apache.jackrabbit.oak.spi.state.DefaultNodeStateDiff;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStateUtils;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.format.SplitLink;
import org.bundlor.format.Values;
import org.bundlor.impl.cache.Copy;
import org.bundlor.impl.cache.DocumentCache;
import org.bundlor.impl.journal.View;
import org.bundlor.impl.state.Reader;
import org.bundlor.impl.state.StoredState;
import org.jspecify.annotations.Nullable;

/**
 * What a change of layout does to the indexing lanes, in the same commit. Each gets a checkpoint
 * that is its old one plus this commit, so that it never compares across the change.
 *
 * @param indexed what all of the old checkpoints include
 * @param checkpoints the name of each lane's new checkpoint
 * @param storeCheckpoints is given the commit's revision, before anything is written under it
 */
public record LaneMove(
    RevisionVector indexed, Map<String, String> checkpoints, Consumer<Revision> storeCheckpoints) {
  /** The child of the root in which the lanes record their state. */
  public static final String STATUS = ":async";

  void addTo(Place root, ChangeSink sink) {
    Place status = root.document(STATUS, DocumentChange.Existence.KEPT, null);
    checkpoints.forEach(
        (lane, checkpoint) -> {
          var property = StringPropertyState.stringProperty(lane, checkpoint);
          status.change.set(status.key(lane), Values.encode(property, Blob::getContentIdentity));
          // Overlaps with the start of a cycle. One that finds its lane moved just after it has
          // taken the lease never gives that back.
          status.change.set(status.key(AsyncIndexUpdate.leasify(lane)), null);
        });
    sink.finish(status);
  }

  /**
   * The commit copies content from {@code head} into the new checkpoints, so a lane would miss any
   * change to these documents that it has yet to index.
   *
   * @throws Conflict if there is one
   */
  ChangeSet requireIndexed(ChangeSet changes, DocumentCache documents, RevisionVector head) {
    if (indexed.covers(head)) {
      return changes;
    }
    List<String> ids =
        changes.documents.stream()
            .filter(change -> change.existence() != DocumentChange.Existence.KEPT)
            .map(DocumentChange::id)
            .toList();
    for (Copy copy : documents.getAll(ids).values()) {
      Document document = copy.document();
      if (document != null) {
        Set<Revision> suspects = document.touchesBeyond(indexed);
        // A checkpoint can cover a branch commit but not its merge.
        suspects.addAll(document.revisions(Fields.BRANCH_COMMITS));
        suspects.stream()
            .filter(head::covers)
            .forEach(change -> requireIndexed(document, documents.committedAt(copy, change, head)));
        SplitLink.of(document).forEach(link -> requireIndexed(document, link.high()));
      }
    }
    return changes;
  }

  /**
   * A removal does not write the parent's document. Yet the new layout, which knows only today's
   * children, would hide the removed one in the new checkpoints, and no lane would see it go.
   *
   * @throws Conflict if the node has lost a child that a lane still counts on
   */
  void requireRemovalsIndexed(StoredState node, Reader reader) {
    if (indexed.covers(node.view().revisions())) {
      return;
    }
    NodeState earlier = NodeStateUtils.getNode(reader.root(View.of(indexed)), node.path());
    node.compareAgainstBaseState(
        earlier,
        new DefaultNodeStateDiff() {
          @Override
          public boolean childNodeDeleted(String name, NodeState before) {
            throw new Conflict("A removal below " + node.path() + " is not indexed yet", null);
          }
        });
  }

  private void requireIndexed(Document document, @Nullable Revision commit) {
    if (commit != null && !indexed.covers(commit)) {
      throw new Conflict("The last change to " + document.path() + " is not indexed yet", commit);
    }
  }
}
