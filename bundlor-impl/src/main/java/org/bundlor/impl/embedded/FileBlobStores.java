package org.bundlor.impl.embedded;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.apache.jackrabbit.core.data.DataRecord;
import org.apache.jackrabbit.core.data.DataStoreException;
import org.apache.jackrabbit.oak.plugins.blob.datastore.DataStoreBlobStore;
import org.apache.jackrabbit.oak.plugins.blob.datastore.OakFileDataStore;
import org.bundlor.api.BundlorException;

/** Opens Oak's file data store, which Oak members can share. The caller closes it. */
public final class FileBlobStores {
  private FileBlobStores() {}

  /** Opens the data store in a directory, which is created if need be. */
  public static DataStoreBlobStore open(Path directory) {
    try {
      Files.createDirectories(directory);
    } catch (IOException e) {
      throw new BundlorException(
          "Cannot keep binaries in %s (%s). Name a directory that this user may write to."
              .formatted(directory, e),
          e);
    }
    return openExisting(directory);
  }

  /** Opens the data store in a directory that must exist. Opening creates nothing. */
  public static DataStoreBlobStore openExisting(Path directory) {
    if (!Files.isDirectory(directory)) {
      throw new BundlorException(
          "There is no directory %s. Name the one that holds the repository's binaries."
              .formatted(directory));
    }
    var files = new SyncedDataStore();
    files.setPath(directory.toAbsolutePath().normalize().toString());
    files.init(null);
    return new DataStoreBlobStore(files);
  }

  /** Makes the names in a directory durable, where the file system offers that. */
  static void syncDirectory(Path directory) throws IOException {
    if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      sync(directory, StandardOpenOption.READ);
    }
  }

  private static void sync(Path path, StandardOpenOption access) throws IOException {
    try (FileChannel channel = FileChannel.open(path, access)) {
      channel.force(true);
    }
  }

  /** Oak's store does not sync, so a power cut could leave a saved node without its binary. */
  private static final class SyncedDataStore extends OakFileDataStore {
    @Override
    public DataRecord addRecord(InputStream input) throws DataStoreException {
      try {
        DataRecord added = super.addRecord(input);
        syncRecord(added.getIdentifier().toString());
        return added;
      } catch (DataStoreException | IOException e) {
        Throwable reason = e.getCause() == null ? e : e.getCause();
        throw new DataStoreException(
            "Cannot store a binary in %s: %s".formatted(getPath(), reason.getMessage()), e);
      }
    }

    /**
     * A record lies three directories down, each named after two digits of its id. The file goes
     * first: on a journalling file system its sync takes the new names along.
     */
    private void syncRecord(String id) throws IOException {
      Path record =
          Path.of(getPath(), id.substring(0, 2), id.substring(2, 4), id.substring(4, 6), id);
      sync(record, StandardOpenOption.WRITE);
      for (int above = 1; above <= 4; above++) {
        record = Objects.requireNonNull(record.getParent());
        syncDirectory(record);
      }
    }
  }
}
