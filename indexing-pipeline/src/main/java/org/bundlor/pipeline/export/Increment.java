package org.bundlor.pipeline.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.export.Download;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.export.Partition;
import org.bundlor.format.Ids;
import org.bundlor.format.RevisionVector;
import org.bundlor.pipeline.flatfile.Contents;
import org.bundlor.pipeline.flatfile.Line;
import org.bundlor.pipeline.flatfile.Section;
import org.bundlor.pipeline.flatfile.StoredFlatFile;
import org.bundlor.pipeline.sort.Run;
import org.jspecify.annotations.Nullable;

/**
 * An export made from an older one. The journal names every node that was added, changed or removed
 * in between, with its ancestors and so with the root of its bundle. The older lines of those paths
 * are dropped, and their documents are downloaded again.
 */
final class Increment {
  private static final int IDS_PER_PARTITION = 5000;

  private final StoredFlatFile older;
  private final List<String> changedPaths;

  private Increment(StoredFlatFile older, List<String> changedPaths) {
    this.older = older;
    this.changedPaths = changedPaths;
  }

  static void requireSameSelection(StoredFlatFile older, ExportRequest request) {
    if (!Set.copyOf(older.scope().filters()).equals(Set.copyOf(request.scope().filters()))) {
      throw refusal(older, "it holds other paths (" + older.scope() + ") than this export");
    }
    if (!older.order().preferredNames().equals(request.preferredNames())) {
      throw refusal(
          older,
          "it prefers other names (" + older.order().preferredNames() + ") than this export");
    }
  }

  /** Null if so much has changed that its list would not fit in memory. */
  static @Nullable Increment between(
      StoredFlatFile older, Contents newer, Download download, Progress progress)
      throws IOException {
    Contents before = older.manifest().contents();
    if (!before.repository().equals(newer.repository())) {
      throw refusal(older, "it was made from another repository");
    }
    RevisionVector from = RevisionVector.parse(before.revisions());
    RevisionVector to = RevisionVector.parse(newer.revisions());
    if (!to.covers(from)) {
      throw refusal(older, "it holds changes that checkpoint " + newer.checkpoint() + " does not");
    }
    Set<String> changed =
        new JournalChanges(download, newer.scope(), reason -> refusal(older, reason))
            .between(from, to);
    if (changed == null) {
      progress.note("Too much has changed since the older export: downloading everything");
      return null;
    }
    return new Increment(older, changed.stream().sorted(newer.order()).toList());
  }

  /** A bundled node has no document, so its id finds nothing. */
  List<Partition> partitions() {
    List<Partition> partitions = new ArrayList<>();
    for (int from = 0; from < changedPaths.size(); from += IDS_PER_PARTITION) {
      int to = Math.min(from + IDS_PER_PARTITION, changedPaths.size());
      partitions.add(
          new Partition.ByIds(changedPaths.subList(from, to).stream().map(Ids::of).toList()));
    }
    return partitions;
  }

  /** The older export's lines that still hold, as one run or none. */
  List<Run> unchanged(Section section) throws IOException {
    if (older.manifest().tally(section).nodes() == 0) {
      return List.of();
    }
    List<Line> omitted =
        changedPaths.stream()
            .filter(path -> Section.of(path.getBytes(UTF_8)) == section)
            .map(section::key)
            .toList();
    return List.of(Run.of(older.file(section)).without(omitted));
  }

  private static BundlorException refusal(StoredFlatFile older, String reason) {
    return new BundlorException(
        "Cannot start from the export in %s: %s. Export without --since."
            .formatted(older.directory(), reason));
  }
}
