package org.bundlor.api.export;

import java.nio.file.Path;
import java.util.Collection;
import java.util.Set;
import org.bundlor.api.flatfile.Compression;
import org.bundlor.api.flatfile.PathScope;
import org.jspecify.annotations.Nullable;

/**
 * What to export. Start from {@link #to} and change what differs.
 *
 * @param directory where the flat file goes; it is created if need be
 * @param checkpoint a checkpoint of the caller's, which the job neither extends nor releases; null
 *     makes the job take its own
 * @param keepCheckpoint whether the job's own checkpoint outlives it
 * @param scope the paths to export
 * @param preferredNames the names that come first among their siblings
 * @param since the folder of an older export to start from, or null to download everything
 */
public record ExportRequest(
    Path directory,
    @Nullable String checkpoint,
    boolean keepCheckpoint,
    PathScope scope,
    Set<String> preferredNames,
    Compression compression,
    Plan plan,
    @Nullable Path since) {

  public ExportRequest {
    preferredNames = Set.copyOf(preferredNames);
  }

  /** All content as it is now, with no preferred names, in LZ4. */
  public static ExportRequest to(Path directory) {
    return new ExportRequest(
        directory, null, false, PathScope.ALL, Set.of(), Compression.LZ4, Plan.ID, null);
  }

  public ExportRequest withCheckpoint(@Nullable String checkpoint) {
    return new ExportRequest(
        directory, checkpoint, keepCheckpoint, scope, preferredNames, compression, plan, since);
  }

  public ExportRequest withKeepCheckpoint(boolean keepCheckpoint) {
    return new ExportRequest(
        directory, checkpoint, keepCheckpoint, scope, preferredNames, compression, plan, since);
  }

  public ExportRequest withScope(PathScope scope) {
    return new ExportRequest(
        directory, checkpoint, keepCheckpoint, scope, preferredNames, compression, plan, since);
  }

  public ExportRequest withPreferredNames(Collection<String> preferredNames) {
    return new ExportRequest(
        directory,
        checkpoint,
        keepCheckpoint,
        scope,
        Set.copyOf(preferredNames),
        compression,
        plan,
        since);
  }

  public ExportRequest withCompression(Compression compression) {
    return new ExportRequest(
        directory, checkpoint, keepCheckpoint, scope, preferredNames, compression, plan, since);
  }

  public ExportRequest withPlan(Plan plan) {
    return new ExportRequest(
        directory, checkpoint, keepCheckpoint, scope, preferredNames, compression, plan, since);
  }

  public ExportRequest withSince(@Nullable Path since) {
    return new ExportRequest(
        directory, checkpoint, keepCheckpoint, scope, preferredNames, compression, plan, since);
  }
}
