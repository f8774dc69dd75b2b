package org.bundlor.impl.gc;

import java.util.List;
import java.util.Objects;
import org.apache.jackrabbit.core.data.DataRecord;
import org.apache.jackrabbit.core.data.DataStoreException;
import org.apache.jackrabbit.oak.plugins.blob.SharedDataStore;
import org.apache.jackrabbit.oak.plugins.blob.datastore.SharedDataStoreUtils;
import org.apache.jackrabbit.oak.plugins.blob.datastore.SharedDataStoreUtils.SharedStoreRecordType;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.apache.jackrabbit.oak.spi.cluster.ClusterRepositoryInfo;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.api.BundlorException;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.jspecify.annotations.Nullable;

/**
 * A repository's part in a data store that others may use too. Each registers there, and binaries
 * are removed only when every registered one has listed those that it uses.
 */
public record DataStoreShare(SharedDataStore store, String repositoryId) {
  /** Registers a repository in its blob store, if that is of a kind that can be shared. */
  public static void claim(NodeStore repository, BlobStore blobs) {
    if (SharedDataStoreUtils.isShared(blobs)) {
      try {
        ((SharedDataStore) blobs)
            .setRepositoryId(
                Objects.requireNonNull(ClusterRepositoryInfo.getOrCreateId(repository)));
      } catch (DataStoreException e) {
        throw new BundlorException(
            "Cannot register the repository in the data store; make that writable: " + e, e);
      }
    }
  }

  /** Null for a blob store that cannot be shared. Refuses one that the repository is not in. */
  static @Nullable DataStoreShare of(DocumentStore documents, BlobStore blobs) {
    if (!SharedDataStoreUtils.isShared(blobs)) {
      return null;
    }
    String id;
    try (var reader = BundlorNodeStore.openReadOnly(documents, blobs, StoreSettings.defaults())) {
      id = ClusterRepositoryInfo.getId(reader);
    }
    SharedDataStore store = (SharedDataStore) blobs;
    if (id == null
        || !store.metadataRecordExists(SharedStoreRecordType.REPOSITORY.getNameFromId(id))) {
      throw new BundlorException(
          "The repository is not registered in this data store, so its binaries may be another"
              + " repository's, and none was removed. Name the repository's own data store. If"
              + " this is it, start the repository once with it, which registers it.");
    }
    return new DataStoreShare(store, id);
  }

  /** The lists of binaries in use that repositories have left for the next sweep. */
  List<DataRecord> lists() {
    return store.getAllMetadataRecords(SharedStoreRecordType.REFERENCES.getType());
  }

  /** The other repositories that have left no list. */
  List<String> awaited() {
    List<DataRecord> registered =
        store.getAllMetadataRecords(SharedStoreRecordType.REPOSITORY.getType());
    return SharedDataStoreUtils.refsNotAvailableFromRepos(registered, lists()).stream()
        .filter(id -> !id.equals(repositoryId))
        .sorted()
        .toList();
  }
}
