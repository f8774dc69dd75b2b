package org.bundlor.impl.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/** A set of paths in a few bytes each, so that a commit of millions of nodes can keep it. */
public final class PackedPaths {
  /** No path has an empty element. */
  private static final String SEPARATOR = "//";

  private final byte[] deflated;
  private final int[] hashes;

  /** Packs paths other than the root. */
  public PackedPaths(Collection<String> paths) {
    byte[] joined = String.join(SEPARATOR, paths).getBytes(UTF_8);
    deflated = readAll(new DeflaterInputStream(new ByteArrayInputStream(joined)));
    hashes = paths.stream().mapToInt(String::hashCode).sorted().toArray();
  }

  public boolean mayContain(String path) {
    return Arrays.binarySearch(hashes, path.hashCode()) >= 0;
  }

  public List<String> unpack() {
    byte[] joined = readAll(new InflaterInputStream(new ByteArrayInputStream(deflated)));
    return hashes.length == 0 ? List.of() : List.of(new String(joined, UTF_8).split(SEPARATOR));
  }

  int bytes() {
    return deflated.length + Integer.BYTES * hashes.length;
  }

  private static byte[] readAll(InputStream stream) {
    try (stream) {
      return stream.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
