package org.bundlor.pipeline.flatfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4FrameInputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.bundlor.api.flatfile.Compression;
import org.jspecify.annotations.Nullable;

/** Compresses and decompresses one frame. */
final class Codec {
  private static final int GZIP_BUFFER_BYTES = 32 << 10;

  private Codec() {}

  static byte[] compress(Compression compression, byte[] text, int length) throws IOException {
    ByteArrayOutputStream frame = new ByteArrayOutputStream(length / 4);
    try (OutputStream out = compressing(compression, frame)) {
      out.write(text, 0, length);
    }
    return frame.toByteArray();
  }

  /** The text of a frame, or null unless it decompresses to exactly that length. */
  static byte @Nullable [] decompress(Compression compression, byte[] frame, int length) {
    byte[] text = new byte[length];
    try (InputStream in = decompressing(compression, new ByteArrayInputStream(frame))) {
      return in.readNBytes(text, 0, length) == length && in.read() < 0 ? text : null;
    } catch (IOException | RuntimeException badBytes) {
      // LZ4 reports a bad header unchecked.
      return null;
    }
  }

  /** The checksum of a text, as the list of frames and the manifest spell it. */
  static String checksum(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return HexFormat.of().toHexDigits(checksum(bytes, 0, bytes.length));
  }

  static int checksum(byte[] bytes, int from, int to) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, from, to - from);
    return (int) crc.getValue();
  }

  private static InputStream decompressing(Compression compression, InputStream in)
      throws IOException {
    return switch (compression) {
      case LZ4 -> new LZ4FrameInputStream(in);
      case GZIP -> new GZIPInputStream(in, GZIP_BUFFER_BYTES);
      case NONE -> in;
    };
  }

  private static OutputStream compressing(Compression compression, OutputStream out)
      throws IOException {
    return switch (compression) {
      // Readers allocate a block's size for every frame, so blocks are no larger than most frames.
      case LZ4 -> new LZ4FrameOutputStream(out, LZ4FrameOutputStream.BLOCKSIZE.SIZE_256KB);
      case GZIP ->
          new GZIPOutputStream(out, GZIP_BUFFER_BYTES) {
            {
              def.setLevel(Deflater.BEST_SPEED);
            }
          };
      case NONE -> out;
    };
  }
}
