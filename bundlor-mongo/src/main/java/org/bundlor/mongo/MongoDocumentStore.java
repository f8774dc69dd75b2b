package org.bundlor.mongo;

import com.mongodb.MongoClientSettings;
import com.mongodb.client.FindIterable;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Sorts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.jackrabbit.oak.spi.blob.GarbageCollectableBlobStore;
import org.bson.ByteBuf;
import org.bson.RawBsonDocument;
import org.bson.conversions.Bson;
import org.bundlor.api.mongo.MongoUri;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Guard;
import org.bundlor.format.IdRange;
import org.bundlor.format.Write;
import org.jspecify.annotations.Nullable;

/**
 * A repository's documents in MongoDB. It reads from the primary. Unless the connection string says
 * otherwise, it writes with w=1 on a standalone server, and with majority elsewhere.
 */
public final class MongoDocumentStore implements DocumentStore {
  private static final int IDS_PER_QUERY = 2000;
  private static final int SCAN_BATCH = 1000;
  private static final Bson BY_ID = Sorts.ascending(Fields.ID).toBsonDocument();

  private final Connection connection;
  private final Batches batches;
  private final MongoBlobStore blobs;

  private MongoDocumentStore(Connection connection) {
    this.connection = connection;
    batches = new Batches(connection);
    blobs = new MongoBlobStore(connection);
  }

  /**
   * Connects to the database that the connection string names, and changes nothing in it.
   *
   * @throws org.bundlor.api.BundlorException if the string is unusable, no server answers, or the
   *     login fails
   */
  public static MongoDocumentStore open(String uri) {
    return open(uri, settings -> {});
  }

  /**
   * As {@link #open(String)}, with driver settings that a string cannot hold, such as listeners.
   */
  public static MongoDocumentStore open(String uri, Consumer<MongoClientSettings.Builder> more) {
    return new MongoDocumentStore(Connection.open(MongoUri.parse(uri), more));
  }

  /** The binaries in this database's {@code blobs} collection. It closes with this store. */
  public GarbageCollectableBlobStore blobStore() {
    return blobs;
  }

  @Override
  public @Nullable Document find(Table table, String id) {
    RawBsonDocument found =
        connection.call(
            () -> connection.collection(table).find(Conditions.of(id, List.of())).first());
    return found == null ? null : document(found);
  }

  @Override
  public List<Document> find(Table table, Collection<String> ids) {
    List<String> distinct = new ArrayList<>(new LinkedHashSet<>(ids));
    var found = new ArrayList<Document>(distinct.size());
    for (int from = 0; from < distinct.size(); from += IDS_PER_QUERY) {
      List<String> some = distinct.subList(from, Math.min(distinct.size(), from + IDS_PER_QUERY));
      found.addAll(first(table, Filters.in(Fields.ID, some), null, some.size()));
    }
    return found;
  }

  @Override
  public Page page(Table table, Collection<String> ids, List<IdRange> ranges, int limit) {
    List<Bson> any = new ArrayList<>();
    ids.forEach(id -> any.add(Conditions.of(id, List.of())));
    ranges.forEach(range -> any.add(Conditions.of(range)));
    boolean single = any.size() == 1;
    FindIterable<RawBsonDocument> query =
        byId(table, single ? any.get(0) : Filters.or(any), single ? BY_ID : null, limit);
    return any.isEmpty()
        ? new Page(List.of(), true)
        : connection.call(() -> firstBatch(query, limit));
  }

  @Override
  public List<Document> query(Table table, IdRange range, int limit) {
    return first(table, Conditions.of(range), BY_ID, limit);
  }

  @Override
  public Scan scan(Table table, List<Guard> conditions) {
    MongoCursor<RawBsonDocument> cursor =
        connection.call(
            () ->
                connection
                    .collection(table)
                    // The server may pass over many documents before it has a batch.
                    .withTimeout(0, TimeUnit.SECONDS)
                    .find(Conditions.of(conditions))
                    .noCursorTimeout(true)
                    .batchSize(SCAN_BATCH)
                    .cursor());
    return new Scan() {
      @Override
      public @Nullable Document next() {
        return connection.call(cursor::hasNext) ? document(cursor.next()) : null;
      }

      @Override
      public void close() {
        cursor.close();
      }
    };
  }

  @Override
  public int writeInOrder(Table table, List<Write> writes, long deadline) {
    return batches.writeInOrder(table, writes, deadline);
  }

  @Override
  public BitSet writeEach(Table table, List<Write> writes, long deadline) {
    return batches.writeEach(table, writes, deadline);
  }

  @Override
  public void prepare() {
    if (query(Table.NODES, IdRange.ALL, 1).isEmpty()) {
      Schema.create(connection);
    }
  }

  @Override
  public long currentTimeMillis() {
    return connection.hello().getDateTime("localTime").getValue();
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public Topology topology() {
    return connection.isSharded() ? Topology.SHARDED : Topology.PARALLEL;
  }

  @Override
  public String location() {
    return connection.location();
  }

  @Override
  public void close() {
    connection.close();
    batches.close();
  }

  private List<Document> first(Table table, Bson filter, @Nullable Bson order, int limit) {
    // To MongoDB a limit of 0 means none.
    return limit == 0
        ? List.of()
        : connection.call(
            () ->
                byId(table, filter, order, limit)
                    .map(MongoDocumentStore::document)
                    .into(new ArrayList<>()));
  }

  private FindIterable<RawBsonDocument> byId(
      Table table, Bson filter, @Nullable Bson order, int limit) {
    return connection
        .collection(table)
        .find(filter)
        // It spares the server the planning.
        .hint(BY_ID)
        .sort(order)
        .limit(limit)
        // With room for one more, the server sees the end and closes the cursor itself.
        .batchSize(Math.min(limit, Integer.MAX_VALUE - 1) + 1);
  }

  /** The server ends a batch at the size of the largest document. */
  private static Page firstBatch(FindIterable<RawBsonDocument> query, int limit) {
    try (MongoCursor<RawBsonDocument> cursor = query.cursor()) {
      List<Document> documents = new ArrayList<>();
      for (int left = cursor.hasNext() ? cursor.available() : 0; left > 0; left--) {
        documents.add(document(cursor.next()));
      }
      return new Page(documents, documents.size() < limit && cursor.getServerCursor() == null);
    }
  }

  /** Copies the bytes, so that a cached document does not keep a larger buffer alive. */
  private static Document document(RawBsonDocument raw) {
    ByteBuf buffer = raw.getByteBuffer();
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return Document.of(bytes);
  }
}
