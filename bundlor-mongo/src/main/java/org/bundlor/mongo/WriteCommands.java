package org.bundlor.mongo;

import com.mongodb.MongoCommandException;
import com.mongodb.client.MongoDatabase;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.StoreException;
import org.bundlor.api.store.Table;
import org.bundlor.format.Write;

/**
 * Sends writes as commands, one round trip each. The commands are put together here because the
 * driver's bulk API splits a batch as it sees fit, and every piece must carry the fence.
 */
final class WriteCommands {
  /**
   * What became of one command.
   *
   * @param sent how many of the offered writes it held
   * @param refused the positions of refused inserts and updates; if ordered, only of the first
   * @param missedDeletes how many deletes matched nothing. The server does not say which.
   */
  record Outcome(int sent, BitSet refused, int missedDeletes) {}

  private static final int MAX_ORDERED_WRITES = 10_000;

  /** Few enough to be done before the deadline, and for the reply to name every refusal. */
  static final int MAX_UNORDERED_WRITES = 1000;

  private static final int MAX_BYTES = 8 * 1024 * 1024;

  private static final long MIN_MILLIS_BEHIND_MONGOS = 1000;
  private static final int WIRE_VERSION_8_0 = 25;
  private static final int COMMAND_NOT_SUPPORTED = 115;
  private static final int FENCED = 241;

  /** A duplicate id; an upsert that would change the id; an upsert with two guards on one field. */
  private static final Set<Integer> REFUSALS = Set.of(11000, 66, 54, FENCED);

  private static final BsonDocumentCodec CODEC = new BsonDocumentCodec();

  private final Connection connection;
  private final boolean sharded;
  private volatile boolean hasBulkWrite;

  WriteCommands(Connection connection) {
    this.connection = connection;
    sharded = connection.isSharded();
    hasBulkWrite = !sharded && connection.wireVersion() >= WIRE_VERSION_8_0;
  }

  /** Sends the first of some writes, as many as fit one command. */
  Outcome send(Table table, List<Write> writes, boolean ordered, long deadline) {
    return connection.call(
        () -> {
          Dialect dialect = dialectFor(writes, ordered);
          try {
            return send(dialect, table, writes, ordered, deadline);
          } catch (MongoCommandException e) {
            if (dialect != Dialect.BULK_WRITE || e.getCode() != COMMAND_NOT_SUPPORTED) {
              throw e;
            }
            // MongoDB 8 during an upgrade, while its feature compatibility version is still 7.
            hasBulkWrite = false;
            return send(Dialect.UPDATE, table, writes, ordered, deadline);
          }
        });
  }

  static boolean isDelete(Write write) {
    return write.kind() == Write.Kind.DELETE;
  }

  /** Only an ordered command can hold both real inserts and the fence. */
  boolean isFasterInOrder(List<Write> writes) {
    return hasBulkWrite && writes.stream().anyMatch(write -> write.kind() == Write.Kind.INSERT);
  }

  private Dialect dialectFor(List<Write> writes, boolean ordered) {
    if (isDelete(writes.get(0))) {
      return Dialect.DELETE;
    }
    return ordered && isFasterInOrder(writes) ? Dialect.BULK_WRITE : Dialect.UPDATE;
  }

  private Outcome send(
      Dialect dialect, Table table, List<Write> writes, boolean ordered, long deadline) {
    var operations = new BsonArray();
    if (dialect == Dialect.BULK_WRITE && deadline != DocumentStore.NO_DEADLINE) {
      operations.add(dialect.fence(writes.get(0).id(), deadline));
    }
    int fences = operations.size();
    int most = Math.min(writes.size(), ordered ? MAX_ORDERED_WRITES : MAX_UNORDERED_WRITES);
    int sent = fill(operations, dialect, writes.subList(0, most), deadline);
    var refused = new BitSet();
    BsonDocument reply;
    try {
      reply = run(dialect, table, operations, ordered, deadline);
    } catch (MongoCommandException e) {
      if (e.getCode() != FENCED) {
        throw e;
      }
      refused.set(0, sent);
      return new Outcome(sent, refused, 0);
    }
    if (reply.containsKey("writeConcernError")) {
      throw connection.failed(message(reply.getDocument("writeConcernError")), null);
    }

    boolean bulk = dialect == Dialect.BULK_WRITE;
    BsonArray errors =
        bulk
            ? reply.getDocument("cursor").getArray("firstBatch")
            : reply.getArray("writeErrors", new BsonArray());
    for (BsonValue value : errors) {
      BsonDocument error = value.asDocument();
      int position = Math.max(0, error.getNumber(bulk ? "idx" : "index").intValue() - fences);
      if (!REFUSALS.contains(error.getNumber("code").intValue())) {
        throw failure(error, writes.get(position).id());
      }
      refused.set(position);
    }
    int missed = dialect == Dialect.DELETE ? sent - reply.getNumber("n").intValue() : 0;
    return new Outcome(sent, refused, missed);
  }

  private static int fill(
      BsonArray operations, Dialect dialect, List<Write> writes, long deadline) {
    int count = 0;
    long bytes = 0;
    for (Write write : writes) {
      if (isDelete(write) != (dialect == Dialect.DELETE)) {
        break;
      }
      var operation = new RawBsonDocument(dialect.encode(write, deadline), CODEC);
      bytes += operation.getByteBuffer().remaining();
      if (bytes > MAX_BYTES && count > 0) {
        break;
      }
      operations.add(operation);
      count++;
    }
    return count;
  }

  private BsonDocument run(
      Dialect dialect, Table table, BsonArray operations, boolean ordered, long deadline) {
    MongoDatabase database = connection.database();
    var command =
        new BsonDocument(dialect.command, new BsonString(table.storedName()))
            .append(dialect.operations, operations)
            .append("ordered", BsonBoolean.valueOf(ordered))
            .append("writeConcern", database.getWriteConcern().asDocument());
    if (deadline != DocumentStore.NO_DEADLINE && dialect == Dialect.UPDATE) {
      command.append("let", new BsonDocument("fence", Conditions.fence(deadline)));
    }
    if (deadline != DocumentStore.NO_DEADLINE && sharded) {
      // The fence is passed at mongos. After that a write can wait for a migration or an election.
      long left = Math.max(MIN_MILLIS_BEHIND_MONGOS, deadline - System.currentTimeMillis());
      command.append("maxTimeMS", new BsonInt32((int) Math.min(Integer.MAX_VALUE, left)));
    }
    if (dialect != Dialect.BULK_WRITE) {
      return database.runCommand(command, BsonDocument.class);
    }
    var namespace = new BsonString(database.getName() + "." + table.storedName());
    command
        .append(dialect.command, new BsonInt32(1))
        .append("nsInfo", new BsonArray(List.of(new BsonDocument("ns", namespace))))
        .append("errorsOnly", BsonBoolean.TRUE);
    return connection.database("admin").runCommand(command, BsonDocument.class);
  }

  private StoreException failure(BsonDocument error, String target) {
    return connection.failed("it could not write %s: %s".formatted(target, message(error)), null);
  }

  /** When a shard does not answer, mongos quotes the whole command, and with it users' content. */
  private static String message(BsonDocument error) {
    String text = error.getString("errmsg").getValue().replaceFirst("(?s),? op was .*", "");
    return "%s (code %d)".formatted(text, error.getNumber("code").intValue());
  }
}
