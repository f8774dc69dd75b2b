package org.bundlor.impl.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.bundlor.api.export.Selection;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.IdRange;
import org.h2.mvstore.Cursor;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.RootReference;
import org.jspecify.annotations.Nullable;

/**
 * The open MVStore file: one map, whose keys are a table's letter and an id. One thread changes it.
 * Any thread reads it, and sees only what has been synced. Failures are MVStore's exceptions; after
 * one in a write, this object is spent.
 */
final class StoreFile {
  /**
   * On opening, MVStore verifies its last 20 versions, and goes back in time if one is overwritten.
   * Older space can be reused at once, since each version is synced before the next. The margin
   * also covers a reader whose root is a version behind.
   */
  private static final int VERSIONS_TO_KEEP = 32;

  private static final int TARGET_FILL_PERCENT = 50;
  private static final int VERSIONS_BETWEEN_COMPACTIONS = 2 * VERSIONS_TO_KEEP;
  private static final int MAX_COMPACTION_BYTES = 16 * 1024 * 1024;

  private final Disk disk;
  private final MVStore store;
  private final MVMap<byte[], byte[]> map;
  private volatile RootReference<byte[], byte[]> synced;

  StoreFile(Path file, boolean readOnly) {
    disk = new Disk(file, readOnly);
    store =
        new MVStore.Builder()
            .adoptFileStore(disk)
            .autoCommitDisabled()
            .autoCommitBufferSize(0)
            .open();
    try {
      store.setRetentionTime(0);
      store.setVersionsToKeep(VERSIONS_TO_KEEP);
      var types = new MVMap.Builder<byte[], byte[]>();
      map = store.openMap("documents", types.keyType(new Bytes()).valueType(new CompressedBytes()));
      if (!readOnly) {
        // A killed process may have left a version that is not durable yet.
        disk.makeDurable();
      }
    } catch (RuntimeException e) {
      store.closeImmediately();
      throw e;
    }
    synced = map.getRoot();
  }

  List<Document> find(Table table, Iterable<String> ids) {
    return read(
        root -> {
          var found = new ArrayList<Document>();
          for (String id : ids) {
            byte[] bson = map.get(root.root, key(table, id));
            if (bson != null) {
              found.add(Document.of(bson));
            }
          }
          return found;
        });
  }

  /** The first documents of a range, ending early with the one that passes {@code maxBytes}. */
  List<Document> query(Table table, IdRange range, int limit, long maxBytes) {
    byte[] after = key(table, range.after());
    byte[] before = key(table, range.before());
    return read(
        root -> {
          var found = new ArrayList<Document>();
          long bytes = 0;
          Cursor<byte[], byte[]> cursor = map.cursor(root, after, before, false);
          while (found.size() < limit && bytes < maxBytes && cursor.hasNext()) {
            byte[] key = cursor.next();
            if (!Arrays.equals(key, after) && !Arrays.equals(key, before)) {
              found.add(Document.of(cursor.getValue()));
              bytes += cursor.getValue().length;
            }
          }
          return found;
        });
  }

  /** Every so many documents. Pages know their counts, so those between are not read. */
  List<Selection.Sample> sample(Table table, int stride) {
    return read(
        root -> {
          var samples = new ArrayList<Selection.Sample>();
          long end = -map.getKeyIndex(key(table, IdRange.ALL.before())) - 1;
          for (long at = -map.getKeyIndex(key(table, "")) - 1; at < end; at += stride) {
            byte[] key = map.getKey(at);
            byte[] bson = key == null ? null : map.get(root.root, key);
            if (bson != null) {
              String id = Document.of(bson).id();
              samples.add(new Selection.Sample(id, stride, (long) stride * bson.length));
            }
          }
          return samples;
        });
  }

  /** For the writing thread: the document with its changes so far. */
  @Nullable Document latest(Table table, String id) {
    byte[] bson = map.get(key(table, id));
    return bson == null ? null : Document.of(bson);
  }

  void put(Table table, String id, Document document) {
    map.put(key(table, id), document.bytes());
  }

  void remove(Table table, String id) {
    map.remove(key(table, id));
  }

  /** Makes all changes durable, and then visible. */
  void sync() {
    if (!store.hasUnsavedChanges()) {
      return;
    }
    if (store.getCurrentVersion() % VERSIONS_BETWEEN_COMPACTIONS == 0) {
      // Moves the last live pages out of old versions, whose space can then be reused.
      store.compact(TARGET_FILL_PERCENT, MAX_COMPACTION_BYTES);
    }
    store.commit();
    disk.makeDurable();
    synced = map.getRoot();
  }

  /** Closes without writing, which a full disk could fail. What was not synced is dropped. */
  void close() {
    store.closeImmediately();
  }

  private <T> T read(Function<RootReference<byte[], byte[]>, T> reader) {
    MVStore.TxCounter pin = store.registerVersionUsage();
    try {
      return reader.apply(synced);
    } finally {
      store.deregisterVersionUsage(pin);
    }
  }

  private static byte[] key(Table table, String id) {
    char letter =
        switch (table) {
          case NODES -> 'n';
          case JOURNAL -> 'j';
          case CLUSTER_NODES -> 'c';
          case SETTINGS -> 's';
        };
    return (letter + id).getBytes(UTF_8);
  }
}
