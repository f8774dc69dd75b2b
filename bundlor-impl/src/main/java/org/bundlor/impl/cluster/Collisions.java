package org.bundlor.impl.cluster;

import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Commits;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.Revision;
import org.bundlor.format.Write;
import org.jspecify.annotations.Nullable;

/**
 * Decides a commit that may still be under way. A marker on its commit root and its commit point
 * exclude each other, so whichever is written first settles it for good.
 */
public final class Collisions {
  private Collisions() {}

  /**
   * Keeps {@code change} from ever being committed, unless it already is. A cached copy of the
   * commit root is out of date afterwards.
   *
   * @param rival whom the marker names
   * @return its final commit value: null or an unmerged one if it was stopped
   */
  public static @Nullable String stop(
      DocumentStore store, String commitRoot, Revision change, Revision rival) {
    String id = Ids.of(commitRoot);
    String key = change.toString();
    while (true) {
      Document root = store.find(Table.NODES, id);
      if (root == null) {
        return null;
      }
      String value = Commits.recordedIn(root, change, split -> store.find(Table.NODES, split));
      if (Commits.committedAt(change, value) != null || root.hasEntry(Fields.COLLISIONS, key)) {
        return value;
      }
      // Reading again also catches a commit whose entry was split off just before the marker.
      store.write(
          Table.NODES,
          Write.update(id)
              .ifEntry(Fields.REVISIONS, key, value)
              .setEntry(Fields.COLLISIONS, key, rival.toString()));
    }
  }
}
