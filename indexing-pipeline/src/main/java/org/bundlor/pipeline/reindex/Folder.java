package org.bundlor.pipeline.reindex;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.bundlor.api.BundlorException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder that starts empty, and is left as it was found unless the job keeps its content. */
final class Folder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Folder.class);

  private final Path path;
  private final boolean existed;
  private boolean isKept;

  private Folder(Path path, boolean existed) {
    this.path = path;
    this.existed = existed;
  }

  static Folder temporaryIn(Path parent) {
    try {
      Files.createDirectories(parent);
      return new Folder(Files.createTempDirectory(parent, "bundlor-reindex-"), false);
    } catch (IOException e) {
      throw unusable(parent, e);
    }
  }

  static Folder empty(Path path) {
    try {
      if (!Files.exists(path)) {
        return new Folder(Files.createDirectories(path), false);
      }
      if (!Files.isDirectory(path) || !PathUtils.isEmptyDirectory(path)) {
        throw new BundlorException(
            "%s is not an empty folder. Name a new one, so that nothing is overwritten."
                .formatted(path));
      }
      return new Folder(path.toRealPath(), true);
    } catch (IOException e) {
      throw unusable(path, e);
    }
  }

  Path path() {
    return path;
  }

  void keep() {
    isKept = true;
  }

  @Override
  public void close() {
    if (isKept) {
      return;
    }
    try {
      if (existed) {
        PathUtils.cleanDirectory(path);
      } else {
        PathUtils.deleteDirectory(path);
      }
    } catch (IOException e) {
      LOG.warn("Cannot remove the job's files from {}: {}", path, e.toString());
    }
  }

  private static BundlorException unusable(Path path, IOException e) {
    return new BundlorException(
        "Cannot write to %s: %s. Name a folder that can be written.".formatted(path, e), e);
  }
}
