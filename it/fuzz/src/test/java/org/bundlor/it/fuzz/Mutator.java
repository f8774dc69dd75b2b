package org.bundlor.it.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Damages sound input as disks, editors and faulty writers do. */
final class Mutator {
  private static final int[] EDGES = {
    0, 1, 4, 5, -1, 255, 1 << 24, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE
  };
  private static final List<String> WORDS =
      List.of(
          ("\0 \n \r \t \" \\ \\u / // | % , : ; - . * [ ] { } 0 1 -1 999999999 2147483648"
                  + " 1e999 null true \u00e9 \ufeff")
              .split(" "));
  private static final int MAX_BYTES = 200_000;

  private final Random random;
  private final List<byte[]> samples;

  Mutator(long seed, List<byte[]> samples) {
    this.random = new Random(seed);
    this.samples = samples;
  }

  byte[] next() {
    byte[] bytes = sample();
    do {
      bytes = mutate(bytes);
    } while (random.nextInt(3) == 0);
    return bytes;
  }

  private byte[] mutate(byte[] bytes) {
    if (bytes.length == 0) {
      return word();
    }
    int at = random.nextInt(bytes.length);
    int end = Math.min(bytes.length, at + 1 + random.nextInt(12));
    return switch (random.nextInt(10)) {
      case 0, 1 -> overwrite(bytes, at, (byte) (bytes[at] ^ (1 << random.nextInt(8))));
      case 2 -> overwrite(bytes, at, (byte) random.nextInt());
      case 3 -> overwrite(bytes, at, edge());
      case 4 -> overwrite(bytes, at, word());
      case 5 -> replace(bytes, at, at, word());
      case 6 -> replace(bytes, at, random.nextInt(4) == 0 ? bytes.length : end);
      case 7 -> replace(bytes, at, end, piece());
      case 8 -> overwrite(bytes, at, piece());
      default -> replace(bytes, at, end, repeated(Arrays.copyOfRange(bytes, at, end)));
    };
  }

  private byte[] sample() {
    return samples.get(random.nextInt(samples.size()));
  }

  private byte[] word() {
    return WORDS.get(random.nextInt(WORDS.size())).getBytes(UTF_8);
  }

  /** A length field as BSON, LZ4 and gzip have them. */
  private byte[] edge() {
    int value = EDGES[random.nextInt(EDGES.length)];
    return ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(value).array();
  }

  private byte[] piece() {
    byte[] other = sample();
    int from = random.nextInt(other.length);
    return Arrays.copyOfRange(other, from, Math.min(other.length, from + 1 + random.nextInt(24)));
  }

  /** Now and then very often, which nests deeply and shows what takes quadratic memory. */
  private byte[] repeated(byte[] piece) {
    int times = random.nextInt(50) == 0 ? MAX_BYTES / piece.length : 2 + random.nextInt(4);
    ByteBuffer all = ByteBuffer.allocate(times * piece.length);
    while (all.hasRemaining()) {
      all.put(piece);
    }
    return all.array();
  }

  private static byte[] overwrite(byte[] bytes, int at, byte... with) {
    return Arrays.copyOf(
        replace(bytes, at, Math.min(bytes.length, at + with.length), with), bytes.length);
  }

  private static byte[] replace(byte[] bytes, int from, int to, byte... with) {
    return ByteBuffer.allocate(bytes.length - (to - from) + with.length)
        .put(bytes, 0, from)
        .put(with)
        .put(bytes, to, bytes.length - to)
        .array();
  }
}
