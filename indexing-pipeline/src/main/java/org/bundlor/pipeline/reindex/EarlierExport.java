package org.bundlor.pipeline.reindex;

import java.nio.file.Path;
import java.util.SortedSet;
import java.util.TreeSet;
import org.bundlor.api.BundlorException;
import org.bundlor.api.export.Exporter;
import org.bundlor.api.flatfile.FlatFile;
import org.bundlor.api.index.IndexDefinition;
import org.bundlor.api.index.IndexDefinitions;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.api.store.Checkpoints;
import org.bundlor.pipeline.job.JobCheckpoint;
import org.jspecify.annotations.Nullable;

/** Decides whether an export that the user has made will give the indexes of this repository. */
record EarlierExport(Exporter exporter, Checkpoints checkpoints) {

  /**
   * Opens the export, or says what it lacks. It changes nothing.
   *
   * @param checkpoint the one that the user has named, if any
   */
  FlatFile open(Path folder, @Nullable String checkpoint, IndexDefinitions definitions) {
    FlatFile file = exporter.open(folder);
    if (checkpoint != null && !checkpoint.equals(file.checkpoint())) {
      throw refusal(
          file,
          "is of the checkpoint %s, not of %s. Leave out --checkpoint."
              .formatted(file.checkpoint(), checkpoint));
    }
    requireCheckpoint(file);
    definitions.all().forEach(definition -> requireCover(file, definition));
    return file;
  }

  private void requireCheckpoint(FlatFile file) {
    Checkpoint checkpoint = checkpoints.find(file.checkpoint()).orElse(null);
    if (checkpoint != null && !JobCheckpoint.hasExpired(checkpoint)) {
      return;
    }
    String repository = exporter.repository();
    if (!repository.equals(file.repository())) {
      throw refusal(
          file,
          ("belongs to another repository: its root was created by the revision %s, and this one's"
                  + " by %s. Check --store, or export this repository.")
              .formatted(file.repository(), repository));
    }
    throw refusal(
        file,
        ("has lost its checkpoint %s, which %s, so the indexes could not catch up. Export again"
                + " with --keep-checkpoint; --since downloads only what has changed.")
            .formatted(
                file.checkpoint(),
                checkpoint == null ? "was released" : "expired at " + checkpoint.expires()));
  }

  private static void requireCover(FlatFile file, IndexDefinition definition) {
    String remedy = "Export again for that index, with --index or --definitions.";
    if (!file.scope().covers(definition.filter())) {
      throw refusal(
          file,
          "leaves out paths: it holds %s, and the index %s needs %s. %s"
              .formatted(file.scope(), definition.path(), definition.filter(), remedy));
    }
    SortedSet<String> missing = new TreeSet<>(definition.preferredNames());
    missing.removeAll(file.order().preferredNames());
    if (!missing.isEmpty()) {
      throw refusal(
          file,
          "lacks preferred names that the index %s reaches into: %s. %s"
              .formatted(definition.path(), String.join(", ", missing), remedy));
    }
  }

  private static BundlorException refusal(FlatFile file, String reason) {
    return new BundlorException("The export in %s %s".formatted(file.directory(), reason));
  }
}
