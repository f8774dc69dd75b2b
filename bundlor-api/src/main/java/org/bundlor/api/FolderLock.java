package org.bundlor.api;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Gives a folder to one job at a time. It ends with its process, so a kill leaves none behind. */
public final class FolderLock implements Closeable {
  /** The file that the lock adds to the folder. */
  public static final String FILE_NAME = "lock";

  /** A file lock keeps out other processes only, and a second channel's close would undo it. */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private final FileChannel channel;

  private FolderLock(Path folder, FileChannel channel) {
    this.folder = folder;
    this.channel = channel;
  }

  /** Locks an existing folder; null if another job has it. */
  public static @Nullable FolderLock tryTake(Path path) throws IOException {
    Path folder = path.toRealPath();
    if (!HELD_HERE.add(folder)) {
      return null;
    }
    FolderLock lock = null;
    try {
      FileChannel channel =
          FileChannel.open(
              folder.resolve(FILE_NAME), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      try {
        lock = channel.tryLock() == null ? null : new FolderLock(folder, channel);
      } finally {
        if (lock == null) {
          channel.close();
        }
      }
    } finally {
      if (lock == null) {
        HELD_HERE.remove(folder);
      }
    }
    return lock;
  }

  @Override
  public synchronized void close() throws IOException {
    if (!channel.isOpen()) {
      // The folder may have its next holder by now.
      return;
    }
    try {
      channel.close();
    } finally {
      HELD_HERE.remove(folder);
    }
  }
}
