package org.bundlor.impl.embedded;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.type.BasicDataType;
import org.h2.mvstore.type.ByteArrayDataType;

/** Arrays that sort by their unsigned bytes, as MongoDB sorts ids. */
sealed class Bytes extends BasicDataType<byte[]> permits CompressedBytes {
  @Override
  public int compare(byte[] first, byte[] second) {
    return Arrays.compareUnsigned(first, second);
  }

  @Override
  public int getMemory(byte[] bytes) {
    return bytes.length + 24;
  }

  /** Documents differ too much in size for a sample to bound the cache. */
  @Override
  public boolean isMemoryEstimationAllowed() {
    return false;
  }

  @Override
  public void write(WriteBuffer buffer, byte[] bytes) {
    ByteArrayDataType.INSTANCE.write(buffer, bytes);
  }

  @Override
  public byte[] read(ByteBuffer buffer) {
    return ByteArrayDataType.INSTANCE.read(buffer);
  }

  @Override
  public byte[][] createStorage(int size) {
    return new byte[size][];
  }
}
