package org.bundlor.download;

import org.bson.BsonBinaryReader;
import org.bson.BsonReader;
import org.bson.RawBsonDocument;
import org.bson.codecs.DecoderContext;
import org.bson.codecs.RawBsonDocumentCodec;
import org.bson.io.BsonInput;
import org.bson.io.BsonInputMark;

/**
 * Takes a document out of a reply's batch with one copy, into an array of exactly its size. The
 * driver's own codec pipes it through a growing buffer.
 */
final class SingleCopyCodec extends RawBsonDocumentCodec {
  static byte[] bytes(RawBsonDocument decoded) {
    return decoded.getByteBuffer().array();
  }

  @Override
  public RawBsonDocument decode(BsonReader reader, DecoderContext context) {
    BsonInput input = ((BsonBinaryReader) reader).getBsonInput();
    BsonInputMark start = input.getMark(Integer.MAX_VALUE);
    byte[] bytes = new byte[input.readInt32()];
    start.reset();
    input.readBytes(bytes);
    start.reset();
    reader.skipValue();
    return new RawBsonDocument(bytes);
  }
}
