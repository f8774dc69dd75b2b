package org.bundlor.launcher.content;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;

/** The folders and files below a directory that may be imported. Nothing outside it is read. */
public final class SourceTree {
  interface Visitor {
    /** Each folder comes before what it holds; the first is the empty path. */
    default void folder(Path relative) throws IOException {}

    void file(Path relative, Path content) throws IOException;

    default void skipped(Path path, String reason) {}
  }

  private final Path root;
  private final List<Path> ownFolders;

  /**
   * @param ownFolders those of the store, which grow during an import and hold the password
   */
  public SourceTree(Path root, List<Path> ownFolders) throws IOException {
    if (!Files.isDirectory(root)) {
      throw new BundlorException(root + " is not a folder. Name the folder that holds the files.");
    }
    this.root = root.toRealPath();
    this.ownFolders = List.copyOf(ownFolders);
  }

  /** Counts the files, and so finds an unreadable folder or name before anything is written. */
  public long countFiles(Progress progress) throws IOException {
    progress.phase("Counting", "files", Progress.UNKNOWN);
    long[] count = {0};
    walk(
        (relative, content) -> {
          if (!Files.isReadable(content)) {
            throw new AccessDeniedException(content.toString());
          }
          count[0]++;
          progress.advance(1);
        });
    return count[0];
  }

  void walk(Visitor visitor) throws IOException {
    List<Path> own = new ArrayList<>();
    for (Path folder : ownFolders) {
      if (Files.exists(folder)) {
        own.add(folder.toRealPath());
      }
    }
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
              throws IOException {
            if (own.contains(folder)) {
              visitor.skipped(folder, "it belongs to the store");
              return FileVisitResult.SKIP_SUBTREE;
            }
            visitor.folder(relative(folder));
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            if (attributes.isRegularFile()) {
              visitor.file(relative(file), file);
            } else if (!attributes.isSymbolicLink()) {
              visitor.skipped(file, "it is not a regular file");
            } else if (!Files.isRegularFile(file)) {
              visitor.skipped(file, "the link does not lead to a file");
            } else {
              Path target = file.toRealPath();
              if (target.startsWith(root) && own.stream().noneMatch(target::startsWith)) {
                visitor.file(relative(file), target);
              } else {
                visitor.skipped(file, "the link leads out of the imported files");
              }
            }
            return FileVisitResult.CONTINUE;
          }
        });
  }

  private Path relative(Path path) {
    Path relative = root.relativize(path);
    // Java puts this character for bytes that it cannot decode, so two names could become one.
    if (relative.toString().contains("\uFFFD")) {
      throw new BundlorException(
          ("The name of %s is not valid in this locale's character set. Rename it, or set LC_ALL to"
                  + " the locale that it was written in.")
              .formatted(path));
    }
    return relative;
  }
}
