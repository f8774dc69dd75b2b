package org.bundlor.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Steps through raw BSON. An element is a type byte, a key that ends in a zero byte, and a value.
 * Every step checks its bounds, so bad bytes end in a {@link FormatException}.
 */
final class Bson {
  private static final byte DOUBLE = 0x01;
  static final byte STRING = 0x02;
  static final byte MAP = 0x03;
  private static final byte ARRAY = 0x04;
  private static final byte BINARY = 0x05;
  private static final byte OBJECT_ID = 0x07;
  static final byte BOOLEAN = 0x08;
  private static final byte DATE = 0x09;
  static final byte NULL = 0x0A;
  private static final byte INT32 = 0x10;
  private static final byte TIMESTAMP = 0x11;
  static final byte INT64 = 0x12;
  private static final byte DECIMAL = 0x13;

  static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Bson() {}

  static int int32(byte[] bytes, int at) {
    return (int) INT.get(bytes, at);
  }

  /** The position of the zero byte that ends the key of the element at {@code element}. */
  static int keyEnd(byte[] bytes, int element, int limit) {
    int at = element + 1;
    for (; at + Long.BYTES <= limit; at += Long.BYTES) {
      long word = (long) LONG.get(bytes, at);
      long zeros = (word - 0x0101010101010101L) & ~word & 0x8080808080808080L;
      if (zeros != 0) {
        return at + (Long.numberOfTrailingZeros(zeros) >>> 3);
      }
    }
    for (; at < limit; at++) {
      if (bytes[at] == 0) {
        return at;
      }
    }
    throw malformed();
  }

  /** The position after the value that starts at {@code value}. */
  static int valueEnd(byte[] bytes, byte type, int value, int limit) {
    long size =
        switch (type) {
          case MAP, ARRAY -> length(bytes, value, limit, 5);
          case STRING -> 4 + length(bytes, value, limit, 1);
          case BINARY -> 5 + length(bytes, value, limit, 0);
          case NULL -> 0;
          case BOOLEAN -> 1;
          case INT32 -> 4;
          case INT64, DOUBLE, DATE, TIMESTAMP -> 8;
          case OBJECT_ID -> 12;
          case DECIMAL -> 16;
          default -> throw new FormatException("A document holds the unknown BSON type " + type);
        };
    if (size > limit - value) {
      throw malformed();
    }
    int end = value + (int) size;
    if ((type == MAP || type == STRING) && bytes[end - 1] != 0) {
      throw malformed();
    }
    return end;
  }

  /** Decodes a value whose bounds are checked. Every number becomes a {@code Long}. */
  static @Nullable Object scalar(byte[] bytes, byte type, int value) {
    return switch (type) {
      case NULL -> null;
      case STRING -> string(bytes, value);
      case BOOLEAN -> bytes[value] != 0;
      case INT64 -> (long) LONG.get(bytes, value);
      case INT32 -> (long) int32(bytes, value);
      case DOUBLE -> (long) Double.longBitsToDouble((long) LONG.get(bytes, value));
      case BINARY -> Arrays.copyOfRange(bytes, value + 5, value + 5 + int32(bytes, value));
      default -> throw new FormatException("Expected a plain value, but found BSON type " + type);
    };
  }

  static String string(byte[] bytes, int value) {
    return new String(bytes, value + 4, int32(bytes, value) - 1, UTF_8);
  }

  static boolean equal(byte[] bytes, int start, int end, byte[] expected) {
    return end - start == expected.length
        && Arrays.equals(bytes, start, end, expected, 0, expected.length);
  }

  private static FormatException malformed() {
    return new FormatException("A document's BSON is cut short, or has a wrong length in it");
  }

  private static long length(byte[] bytes, int value, int limit, int least) {
    if (limit - value < 4 || int32(bytes, value) < least) {
      throw malformed();
    }
    return int32(bytes, value);
  }
}
