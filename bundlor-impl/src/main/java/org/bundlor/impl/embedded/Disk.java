package org.bundlor.impl.embedded;

import java.nio.file.Path;
import java.util.Map;
import org.h2.mvstore.SingleFileStore;

/**
 * MVStore's file, with a commit point that recovery cannot miss.
 *
 * <p>A commit and a sync are not enough. MVStore 2.5 leaves the file header a version behind, and
 * after a crash it follows guesses from there. Once it reuses space the guesses are often wrong,
 * and it silently opens an older version.
 */
final class Disk extends SingleFileStore {
  private static final int CACHE_MIB = 32;

  Disk(Path file, boolean readOnly) {
    super(Map.of("cacheSize", CACHE_MIB));
    // The prefix keeps MVStore from reading a colon in the path as a file system's name.
    open("file:" + file, readOnly, null);
  }

  /** Syncs the newest version, and only then names it in the header, as a clean stop would. */
  void makeDurable() {
    sync();
    writeCleanShutdown();
  }
}
