package org.bundlor.api.export;

import java.nio.file.Path;
import org.bundlor.api.Progress;
import org.bundlor.api.flatfile.FlatFile;
import org.osgi.annotation.versioning.ProviderType;

/** Writes the content of a checkpoint as Oak's sorted flat file. Safe for concurrent use. */
@ProviderType
public interface Exporter {
  /**
   * Runs an export to its end, continuing an interrupted run of the same request. The flat file
   * gets its name only once it is complete. Interrupting the thread stops the job.
   *
   * @throws org.bundlor.api.BundlorException if it cannot finish; no thread is left running
   */
  ExportResult export(ExportRequest request, Progress progress);

  /**
   * Opens the finished export in a folder.
   *
   * @throws org.bundlor.api.BundlorException if there is none
   */
  FlatFile open(Path directory);

  /** The {@link FlatFile#repository()} of this exporter's exports. */
  String repository();
}
