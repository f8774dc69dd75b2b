package org.bundlor.download;

import com.mongodb.MongoException;
import com.mongodb.client.ClientSession;
import com.mongodb.client.FindIterable;
import com.mongodb.client.MongoCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.bson.RawBsonDocument;
import org.bundlor.api.export.Download;
import org.bundlor.api.export.Partition;
import org.bundlor.api.export.Selection;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.api.store.Table;
import org.bundlor.format.Fields;
import org.bundlor.format.IdRange;
import org.jspecify.annotations.Nullable;

/**
 * Reads a partition in the order of an index. Of each batch it decodes one field of the last
 * document, and after a fault it opens a new cursor there: after that {@code _id}, or at that
 * {@code _modified}, which other documents may share.
 */
final class ResumingScan implements Download.Scan {
  private static final long BATCH_BYTES = 4 << 20;

  /** So that even a small partition's download and transform overlap. */
  private static final int MIN_BATCHES = 4;

  private static final int MIN_BATCH = 16;
  private static final int MAX_BATCH = 20_000;
  private static final int BATCH_WITHOUT_ESTIMATE = 2000;

  /**
   * 15 minutes after a range has left a shard, the shard deletes it. Before MongoDB 8.2 a cursor
   * that is still open on one of its secondaries then skips those documents without an error.
   */
  private static final long CURSOR_LIFE_NANOS = TimeUnit.MINUTES.toNanos(10);

  private final Reads reads;
  private final Partition partition;
  private final PathScope scope;
  private String lastId = "";
  private long lastModified;
  private long openedAt;
  private long openedAtModified;
  private @Nullable ClientSession session;
  private @Nullable MongoCursor<RawBsonDocument> cursor;

  ResumingScan(Reads reads, Partition partition, PathScope scope) {
    this.reads = reads;
    this.partition = partition;
    this.scope = scope;
    if (partition instanceof Partition.ByModified byModified) {
      lastModified = byModified.from();
    }
  }

  @Override
  public Download.@Nullable Batch next() {
    return reads.retrying(
        () -> {
          try {
            return nextBatch();
          } catch (MongoException e) {
            close();
            throw e;
          }
        });
  }

  private Download.@Nullable Batch nextBatch() {
    // Without progress, a new cursor would only bring the same documents again.
    boolean advanced =
        !(partition instanceof Partition.ByModified) || lastModified > openedAtModified;
    if (cursor != null && advanced && System.nanoTime() - openedAt > CURSOR_LIFE_NANOS) {
      close();
    }
    if (session == null || cursor == null) {
      openedAt = System.nanoTime();
      openedAtModified = lastModified;
      session = reads.session();
      cursor = reads.begin(session, Table.NODES, nodes -> rest(nodes).batchSize(batch()).cursor());
    }
    if (!cursor.hasNext()) {
      return null;
    }
    List<byte[]> documents = new ArrayList<>(cursor.available());
    RawBsonDocument last;
    do {
      last = cursor.next();
      documents.add(SingleCopyCodec.bytes(last));
    } while (cursor.available() > 0);
    reads.advanceClock(session);
    if (partition instanceof Partition.ByModified) {
      lastModified = last.getNumber(Fields.MODIFIED).longValue();
    } else {
      lastId = last.getString(Fields.ID).getValue();
    }
    return new Download.Batch(documents, lastModified);
  }

  private FindIterable<RawBsonDocument> rest(Reads.Target nodes) {
    if (partition instanceof Partition.ByIds byIds) {
      List<String> ids = byIds.ids().stream().filter(this::isAhead).toList();
      return nodes.find(Queries.ids(ids)).hint(Queries.ID).sort(Queries.ID);
    }
    if (partition instanceof Partition.ByRanges byRanges) {
      List<IdRange> ranges =
          byRanges.ranges().stream()
              .filter(range -> isAhead(range.before()))
              .map(range -> isAhead(range.after()) ? range : range.resumeAfter(lastId))
              .toList();
      return nodes.find(Queries.ranges(ranges, scope)).hint(Queries.ID).sort(Queries.ID);
    }
    // A write only raises _modified, so an ascending scan without an end cannot be overtaken.
    return nodes
        .find(Queries.modifiedFrom(lastModified, scope))
        .hint(Queries.MODIFIED_INDEX)
        .sort(Queries.MODIFIED);
  }

  private boolean isAhead(String id) {
    return Selection.ID_ORDER.compare(id, lastId) > 0;
  }

  /** The server also ends a batch at 16 MiB, so a poor estimate costs little. */
  private int batch() {
    if (partition.estimatedBytes() == 0) {
      return BATCH_WITHOUT_ESTIMATE;
    }
    long batches = Math.max(MIN_BATCHES, partition.estimatedBytes() / BATCH_BYTES);
    long documents = partition.estimatedDocuments() / batches;
    return (int) Math.max(MIN_BATCH, Math.min(MAX_BATCH, documents));
  }

  @Override
  public void close() {
    try {
      if (cursor != null) {
        cursor.close();
      }
    } finally {
      if (session != null) {
        session.close();
      }
      cursor = null;
      session = null;
    }
  }
}
