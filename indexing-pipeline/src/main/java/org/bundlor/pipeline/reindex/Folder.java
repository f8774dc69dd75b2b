package org.bundlor.pipeline.reindex;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.bundlor.api.BundlorException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder that this job has created for itself, and that is removed with all its content. */
record Folder(Path path) implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Folder.class);

  static Folder temporaryIn(Path parent) {
    try {
      Files.createDirectories(parent);
      return new Folder(Files.createTempDirectory(parent, "bundlor-reindex-"));
    } catch (IOException e) {
      throw unusable(parent, e);
    }
  }

  @Override
  public void close() {
    remove(path);
  }

  /** Removes a file or folder of the job's. A failure must not hide the job's own outcome. */
  static void remove(Path entry) {
    try {
      PathUtils.delete(entry);
    } catch (IOException e) {
      LOG.warn("Cannot remove the job's files from {}: {}", entry, e.toString());
    }
  }

  static BundlorException unusable(Path path, IOException e) {
    return new BundlorException(
        "Cannot write to %s: %s. Name a folder that can be written.".formatted(path, e), e);
  }
}
