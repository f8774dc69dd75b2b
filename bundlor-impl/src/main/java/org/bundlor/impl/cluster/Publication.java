package org.bundlor.impl.cluster;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.jackrabbit.oak.commons.collections.ListUtils;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.ChangeTree;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.JournalEntry;
import org.bundlor.format.Revision;
import org.bundlor.format.Write;
import org.bundlor.impl.journal.JournalProperties;
import org.bundlor.impl.journal.PackedPaths;

/**
 * Commits of one cluster id that the other members have yet to learn of. Writing it is safe to
 * repeat, at the same or a later revision.
 */
final class Publication {
  private static final int STAMPS_PER_WRITE = 1000;

  final ChangeTree paths = new ChangeTree();

  /** Documents, other than the root, whose descendants changed. */
  final Set<String> ancestors = new HashSet<>();

  final List<PackedPaths> packedAncestors = new ArrayList<>();

  /** Ids of branch entries in the journal. */
  final List<String> merged = new ArrayList<>();

  final JournalProperties properties;

  Publication(JournalProperties properties) {
    this.properties = properties;
  }

  /**
   * Writes the journal, the ancestors' {@code _lastRev} and, last, the root's, which makes it
   * count. The sweep revision moves along, so every commit up to {@code revision} must be decided.
   *
   * @param nodes sends updates to {@code nodes}
   */
  void write(DocumentStore store, Function<List<Write>, BitSet> nodes, Revision revision) {
    Map<String, String> texts = properties.serialized();
    if (!paths.isEmpty() || !merged.isEmpty() || !texts.isEmpty()) {
      store.write(Table.JOURNAL, JournalEntry.trunk(revision, paths, merged, texts));
    }
    stamp(nodes, List.copyOf(ancestors), revision);
    packedAncestors.forEach(packed -> stamp(nodes, packed.unpack(), revision));
    Write root =
        stamped(Ids.ROOT, revision)
            .setEntry(
                Fields.SWEEP_REV, Revision.memberKey(revision.clusterId()), revision.toString());
    if (!nodes.apply(List.of(root)).isEmpty()) {
      throw Repositories.missing(store);
    }
  }

  /** A refusal means that the path has no document, being bundled or collected. */
  private static void stamp(
      Function<List<Write>, BitSet> nodes, List<String> paths, Revision revision) {
    for (List<String> some : ListUtils.partitionList(paths, STAMPS_PER_WRITE)) {
      BitSet unused = nodes.apply(some.stream().map(p -> stamped(Ids.of(p), revision)).toList());
    }
  }

  private static Write stamped(String id, Revision revision) {
    return Write.update(id)
        .setEntry(Fields.LAST_REV, Revision.memberKey(revision.clusterId()), revision.toString())
        .max(Fields.MODIFIED, Fields.modifiedAt(revision.timestamp()));
  }
}
