package org.bundlor.pipeline.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.Arrays;
import org.bundlor.format.Resolver;
import org.bundlor.pipeline.flatfile.Line;

/** Assembles one line at a time, mostly by copying ranges of a document's bytes. */
final class LineBuilder {
  private static final byte[] CHILD_ORDER = ":childOrder".getBytes(UTF_8);
  private static final int USUAL_CAPACITY = 64 << 10;

  private byte[] bytes = new byte[USUAL_CAPACITY];
  private int length;

  void clear() {
    if (bytes.length > USUAL_CAPACITY) {
      bytes = new byte[USUAL_CAPACITY];
    }
    length = 0;
  }

  void append(byte[] source) {
    append(source, 0, source.length);
  }

  void append(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, bytes, length, to - from);
    length += to - from;
  }

  void append(char ascii) {
    reserve(1);
    bytes[length++] = (byte) ascii;
  }

  /** Takes what was appended as the path, and adds the node's properties. Valid until cleared. */
  Line finish(Resolver resolver, int node) {
    int pathEnd = length;
    append('|');
    char separator = '{';
    byte[] keys = resolver.keyBuffer();
    for (int p = resolver.firstProperty(node); p >= 0; p = resolver.nextProperty(p)) {
      int from = resolver.nameStart(p);
      int to = resolver.nameEnd(p);
      if (keys[from] == ':' && Arrays.equals(keys, from, to, CHILD_ORDER, 0, CHILD_ORDER.length)) {
        continue;
      }
      append(separator);
      separator = ',';
      append('"');
      if (!appendIfPlain(keys, from, to)) {
        append(JsonStringEncoder.getInstance().quoteAsUTF8(resolver.name(p)));
      }
      append('"');
      append(':');
      append(resolver.valueBuffer(p), resolver.valueStart(p), resolver.valueEnd(p));
    }
    if (separator == '{') {
      append('{');
    }
    append('}');
    append('\n');
    return new Line(bytes, 0, pathEnd, length);
  }

  /** Copies a name unless Oak has escaped something in it, or JSON must. */
  private boolean appendIfPlain(byte[] source, int from, int to) {
    for (int i = from; i < to; i++) {
      byte b = source[i];
      if (b == '\\' || b == '"' || (b & 0xe0) == 0) {
        return false;
      }
    }
    append(source, from, to);
    return true;
  }

  private void reserve(int more) {
    if (more > bytes.length - length) {
      bytes = Arrays.copyOf(bytes, length + more + Math.max(length / 2, USUAL_CAPACITY));
    }
  }
}
