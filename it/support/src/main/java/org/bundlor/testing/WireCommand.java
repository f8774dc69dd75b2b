package org.bundlor.testing;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Set;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.RawBsonDocument;

/** One request to MongoDB, as a {@link FaultProxy} sees it. */
public final class WireCommand {
  private static final int OP_MSG = 2013;
  private static final int OPCODE_OFFSET = 12;
  private static final int FIRST_SECTION_OFFSET = 20;
  private static final Set<String> HOUSEKEEPING =
      Set.of("hello", "isMaster", "saslStart", "saslContinue", "endSessions");
  private static final Set<String> WRITES =
      Set.of("insert", "update", "delete", "findAndModify", "bulkWrite", "create", "createIndexes");

  private final byte[] message;

  WireCommand(byte[] message) {
    this.message = message;
  }

  static byte[] readMessage(InputStream in) throws IOException {
    var data = new DataInputStream(in);
    int length = Integer.reverseBytes(data.readInt());
    byte[] message = ByteBuffer.allocate(length).order(LITTLE_ENDIAN).putInt(length).array();
    data.readFully(message, Integer.BYTES, length - Integer.BYTES);
    return message;
  }

  /** The command document, without the operations that a bulk write sends beside it. */
  public BsonDocument body() {
    ByteBuffer bytes = ByteBuffer.wrap(message).order(LITTLE_ENDIAN);
    if (bytes.getInt(OPCODE_OFFSET) != OP_MSG) {
      // The driver uses the old framing only for the first handshake.
      return new BsonDocument("isMaster", new BsonInt32(1));
    }
    int section = FIRST_SECTION_OFFSET;
    while (message[section] != 0) {
      section += 1 + bytes.getInt(section + 1);
    }
    return new RawBsonDocument(message, section + 1, bytes.getInt(section + 1));
  }

  /** Such as {@code find}, {@code getMore} or {@code bulkWrite}. */
  public String name() {
    return body().getFirstKey();
  }

  public boolean isWrite() {
    return WRITES.contains(name());
  }

  /** Whether the text occurs anywhere in the request: as a collection, an id, a key or a value. */
  public boolean mentions(String text) {
    return new String(message, UTF_8).contains(text);
  }

  boolean isHousekeeping() {
    return HOUSEKEEPING.contains(name());
  }

  @Override
  public String toString() {
    return body().toJson();
  }
}
