package org.bundlor.pipeline.flatfile;

import java.io.IOException;
import java.nio.file.Path;

/** A file was read, but is not what was written. */
public final class DamagedFileException extends IOException {
  private static final long serialVersionUID = 1;

  public DamagedFileException(Path file, String problem) {
    super(file + " is damaged: " + problem);
  }
}
