package org.bundlor.mongo;

import com.mongodb.MongoCommandException;
import com.mongodb.client.MongoDatabase;
import java.util.List;
import java.util.Set;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.StoreException;
import org.bundlor.api.store.Table;
import org.bundlor.format.Write;

/**
 * Sends writes as ordered commands, one round trip each. The commands are put together here because
 * the driver's bulk API splits a batch as it sees fit, and every piece must open with the fence.
 */
final class WriteCommands {
  /**
   * What became of one command.
   *
   * @param sent how many of the offered writes it held
   * @param passed how many of those ran before one was refused
   * @param missedDeletes how many deletes among those matched nothing, which stops no command
   * @param late whether the fence refused the whole command
   */
  record Outcome(int sent, int passed, int missedDeletes, boolean late) {}

  private static final int MAX_WRITES = 10_000;
  private static final int MAX_BYTES = 8 * 1024 * 1024;
  private static final int WIRE_VERSION_8_0 = 25;
  private static final int COMMAND_NOT_SUPPORTED = 115;
  private static final int CONVERSION_FAILURE = 241;

  /** A duplicate id; an upsert that would change the id; an upsert with two guards on one field. */
  private static final Set<Integer> REFUSALS = Set.of(11000, 66, 54);

  private static final BsonDocumentCodec CODEC = new BsonDocumentCodec();

  private final Connection connection;
  private volatile Dialect mixed;

  WriteCommands(Connection connection) {
    this.connection = connection;
    mixed = connection.wireVersion() >= WIRE_VERSION_8_0 ? Dialect.BULK_WRITE : Dialect.UPDATE;
  }

  /** Sends the first writes, as many as fit one command. With none it sends just the fence. */
  Outcome send(Table table, List<Write> writes, long deadline) {
    return connection.call(
        () -> {
          Dialect dialect = !writes.isEmpty() && isDelete(writes.get(0)) ? Dialect.DELETE : mixed;
          try {
            return send(dialect, table, writes, deadline);
          } catch (MongoCommandException e) {
            if (dialect != Dialect.BULK_WRITE || e.getCode() != COMMAND_NOT_SUPPORTED) {
              throw e;
            }
            // MongoDB 8 during an upgrade, while its feature compatibility version is still 7.
            mixed = Dialect.UPDATE;
            return send(Dialect.UPDATE, table, writes, deadline);
          }
        });
  }

  static boolean isDelete(Write write) {
    return write.kind() == Write.Kind.DELETE;
  }

  private Outcome send(Dialect dialect, Table table, List<Write> writes, long deadline) {
    var operations = new BsonArray();
    if (deadline != DocumentStore.NO_DEADLINE || writes.isEmpty()) {
      operations.add(dialect.fence(writes.isEmpty() ? "" : writes.get(0).id(), deadline));
    }
    int fences = operations.size();
    int sent = fill(operations, dialect, writes);
    BsonDocument reply = run(dialect, table, operations);
    if (reply.containsKey("writeConcernError")) {
      throw connection.failed(message(reply.getDocument("writeConcernError")), null);
    }

    BsonArray errors =
        dialect == Dialect.BULK_WRITE
            ? reply.getDocument("cursor").getArray("firstBatch")
            : reply.getArray("writeErrors", new BsonArray());
    int passed = sent;
    if (!errors.isEmpty()) {
      BsonDocument error = errors.get(0).asDocument();
      passed = error.getNumber(dialect == Dialect.BULK_WRITE ? "idx" : "index").intValue() - fences;
      int code = error.getNumber("code").intValue();
      if (passed < 0 && code == CONVERSION_FAILURE) {
        return new Outcome(sent, 0, 0, true);
      }
      if (passed < 0 || !REFUSALS.contains(code)) {
        throw failure(error, passed < 0 ? table.storedName() : writes.get(passed).id());
      }
    }
    int missed = dialect == Dialect.DELETE ? passed - reply.getNumber("n").intValue() : 0;
    return new Outcome(sent, passed, missed, false);
  }

  private static int fill(BsonArray operations, Dialect dialect, List<Write> writes) {
    int count = 0;
    long bytes = 0;
    for (Write write : writes) {
      if (count == MAX_WRITES || isDelete(write) != (dialect == Dialect.DELETE)) {
        break;
      }
      var operation = new RawBsonDocument(dialect.encode(write), CODEC);
      bytes += operation.getByteBuffer().remaining();
      if (bytes > MAX_BYTES && count > 0) {
        break;
      }
      operations.add(operation);
      count++;
    }
    return count;
  }

  private BsonDocument run(Dialect dialect, Table table, BsonArray operations) {
    MongoDatabase database = connection.database();
    var command =
        new BsonDocument(dialect.command, new BsonString(table.storedName()))
            .append(dialect.operations, operations)
            .append("writeConcern", database.getWriteConcern().asDocument());
    if (dialect != Dialect.BULK_WRITE) {
      return database.runCommand(command, BsonDocument.class);
    }
    var namespace = new BsonString(database.getName() + "." + table.storedName());
    command
        .append(dialect.command, new BsonInt32(1))
        .append("nsInfo", new BsonArray(List.of(new BsonDocument("ns", namespace))))
        .append("errorsOnly", BsonBoolean.TRUE);
    return connection.admin().runCommand(command, BsonDocument.class);
  }

  private StoreException failure(BsonDocument error, String target) {
    return connection.failed("it could not write %s: %s".formatted(target, message(error)), null);
  }

  private static String message(BsonDocument error) {
    return "%s (code %d)"
        .formatted(error.getString("errmsg").getValue(), error.getNumber("code").intValue());
  }
}
