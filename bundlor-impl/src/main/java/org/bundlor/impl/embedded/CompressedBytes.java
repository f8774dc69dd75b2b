package org.bundlor.impl.embedded;

import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4CompressorWithLength;
import net.jpountz.lz4.LZ4DecompressorWithLength;
import net.jpountz.lz4.LZ4Factory;
import org.h2.mvstore.WriteBuffer;

/**
 * The documents of a page, compressed together. Neighbours repeat their names and revisions, so
 * they shrink to about a sixth. MVStore's own compression does as well, but slows commits and cold
 * reads by a quarter.
 */
final class CompressedBytes extends Bytes {
  private static final LZ4Factory LZ4 = LZ4Factory.fastestInstance();
  private static final LZ4CompressorWithLength COMPRESSOR =
      new LZ4CompressorWithLength(LZ4.fastCompressor());
  private static final LZ4DecompressorWithLength DECOMPRESSOR =
      new LZ4DecompressorWithLength(LZ4.safeDecompressor());

  @Override
  public void write(WriteBuffer page, Object documents, int count) {
    int room = 0;
    for (int i = 0; i < count; i++) {
      room += getMemory(cast(documents)[i]);
    }
    var plain = new WriteBuffer(room);
    super.write(plain, documents, count);
    write(page, COMPRESSOR.compress(plain.getBuffer().array(), 0, plain.position()));
  }

  @Override
  public void read(ByteBuffer page, Object documents, int count) {
    super.read(ByteBuffer.wrap(DECOMPRESSOR.decompress(read(page))), documents, count);
  }
}
