package org.bundlor.pipeline.reindex;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.bundlor.api.BundlorException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The folder that receives the built indexes. The job claims it with a subfolder that only one job
 * can create, and builds in there. So it knows its own entries, and a failure removes no others.
 */
final class ResultFolder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ResultFolder.class);
  private static final String MARKER = "reindex-in-progress";

  /** No import accepts the folder without this file, so it is moved last. */
  private static final String SEAL = "indexer-info.properties";

  private final Path path;
  private final boolean existed;
  private final List<Path> published = new ArrayList<>();
  private boolean isKept;

  private ResultFolder(Path path, boolean existed) {
    this.path = path;
    this.existed = existed;
  }

  static ResultFolder claim(Path path) {
    ResultFolder folder = new ResultFolder(path, Files.isDirectory(path));
    try {
      if (!folder.existed) {
        Files.createDirectories(path);
      }
      Files.createDirectory(folder.staging());
      // Only now, or another job could finish between the look and the claim.
      if (entries(path).size() > 1) {
        folder.close();
        throw occupied(path);
      }
      return folder;
    } catch (FileAlreadyExistsException e) {
      throw occupied(path);
    } catch (IOException e) {
      throw Folder.unusable(path, e);
    }
  }

  /** An empty folder to build in. */
  Path staging() {
    return path.resolve(MARKER);
  }

  /** Moves what was built into the folder itself. It overwrites nothing. */
  void publish() {
    try {
      for (Path entry : entries(staging())) {
        published.add(Files.move(entry, path.resolve(entry.getFileName())));
      }
    } catch (FileAlreadyExistsException e) {
      throw occupied(path);
    } catch (IOException e) {
      throw Folder.unusable(path, e);
    }
  }

  /** Lets what was published outlast the job. */
  void keep() {
    isKept = true;
  }

  @Override
  public void close() {
    if (!isKept) {
      published.forEach(Folder::remove);
    }
    Folder.remove(staging());
    if (!isKept && !existed) {
      try {
        Files.delete(path);
      } catch (IOException e) {
        LOG.debug("{} stays, as it does if others have put files there", path, e);
      }
    }
  }

  private static List<Path> entries(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted(Comparator.comparing(entry -> entry.endsWith(SEAL))).toList();
    }
  }

  private static BundlorException occupied(Path path) {
    return new BundlorException(
        "%s is not an empty folder. Name a new one, so that nothing is overwritten."
            .formatted(path));
  }
}
