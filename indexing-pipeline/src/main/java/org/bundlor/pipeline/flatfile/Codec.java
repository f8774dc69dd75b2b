package org.bundlor.pipeline.flatfile;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.CRC32C;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4FrameInputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.bundlor.api.flatfile.Compression;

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

  static InputStream decompressing(Compression compression, byte[] frame) throws IOException {
    InputStream in = new ByteArrayInputStream(frame);
    return switch (compression) {
      case LZ4 -> new LZ4FrameInputStream(in);
      case GZIP -> new GZIPInputStream(in, GZIP_BUFFER_BYTES);
      case NONE -> in;
    };
  }

  static int checksum(byte[] bytes, int from, int to) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, from, to - from);
    return (int) crc.getValue();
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
