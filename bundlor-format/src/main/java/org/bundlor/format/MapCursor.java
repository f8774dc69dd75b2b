package org.bundlor.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bundlor.format.FormatException.excerpt;

import org.jspecify.annotations.Nullable;

/** Walks the entries of a revision map in place. Their order means nothing. */
final class MapCursor {
  private static final byte[] NOTHING = {};

  byte[] bytes = NOTHING;
  int start;
  int keyEnd;
  int end;
  private int limit;

  /** Moves before the first entry of a field; a missing field, -1, has no entries. */
  MapCursor open(Document document, int field) {
    bytes = document.buffer();
    end = 0;
    limit = 0;
    if (field >= 0) {
      if (document.typeOf(field) != Bson.MAP) {
        throw new FormatException(
            "Field '%s' of document %s is not a map of revisions"
                .formatted(excerpt(document.key(field)), excerpt(document.id())));
      }
      end = document.keyEnd(field) + 5;
      limit = document.fieldStart(field + 1) - 1;
    }
    return this;
  }

  boolean next() {
    if (end >= limit) {
      return false;
    }
    start = end;
    keyEnd = Bson.keyEnd(bytes, start, limit);
    end = Bson.valueEnd(bytes, bytes[start], keyEnd + 1, limit);
    return true;
  }

  boolean isLast() {
    return end >= limit;
  }

  boolean seek(byte[] key) {
    while (next()) {
      if (hasKey(key)) {
        return true;
      }
    }
    return false;
  }

  boolean hasKey(byte[] key) {
    return Bson.equal(bytes, start + 1, keyEnd, key);
  }

  String key() {
    return new String(bytes, start + 1, keyEnd - start - 1, UTF_8);
  }

  Revision revision() {
    return Revision.parse(bytes, start + 1, keyEnd);
  }

  /** Where the string value starts, at its length, or -1 for null. */
  int value() {
    if (bytes[start] != Bson.STRING && bytes[start] != Bson.NULL) {
      throw new FormatException(
          "The entry " + excerpt(key()) + " of a revision map is not a string");
    }
    return bytes[start] == Bson.NULL ? -1 : keyEnd + 1;
  }

  @Nullable String text() {
    return value() < 0 ? null : Bson.string(bytes, value());
  }
}
