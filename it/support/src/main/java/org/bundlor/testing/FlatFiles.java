package org.bundlor.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4FrameInputStream;

/** Reads and compares flat files as Oak's reader would, with none of Bundlor's code. */
public final class FlatFiles {
  public static final String NAME = "store-sorted.json.lz4";

  private static final JsonFactory JSON = new JsonFactory();

  private FlatFiles() {}

  /** Opens a file as one stream, decompressed as its name says. */
  public static BufferedReader open(Path file) throws IOException {
    InputStream in = new BufferedInputStream(Files.newInputStream(file), 1 << 16);
    if (file.toString().endsWith(".lz4")) {
      in = new LZ4FrameInputStream(in);
    } else if (file.toString().endsWith(".gz")) {
      in = new GZIPInputStream(in);
    }
    return new BufferedReader(new InputStreamReader(in, UTF_8), 1 << 16);
  }

  public static List<String> lines(Path file) {
    try (BufferedReader in = open(file)) {
      return in.lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As {@link #assertSame(Iterator, Iterator)}, for two files of any size. */
  public static long assertSame(Path expected, Path actual) throws IOException {
    try (BufferedReader left = open(expected);
        BufferedReader right = open(actual)) {
      return assertSame(left.lines().iterator(), right.lines().iterator());
    }
  }

  /**
   * Fails unless both have the same paths in the same order, with the same properties in any order.
   * Returns the number of lines.
   */
  public static long assertSame(Iterator<String> expected, Iterator<String> actual) {
    long count = 0;
    while (expected.hasNext() || actual.hasNext()) {
      String left = expected.hasNext() ? expected.next() : "(the end)|{}";
      String right = actual.hasNext() ? actual.next() : "(the end)|{}";
      count++;
      if (!left.equals(right) && !parse(left).equals(parse(right))) {
        throw new AssertionError(
            "Line %d differs.%nExpected: %.2000s%nActual:   %.2000s".formatted(count, left, right));
      }
    }
    return count;
  }

  private record Node(String path, Map<String, List<Object>> properties) {}

  private static Node parse(String line) {
    int bar = line.indexOf('|');
    Map<String, List<Object>> properties = new HashMap<>();
    try (JsonParser json = JSON.createParser(line.substring(bar + 1))) {
      List<Object> tokens = new ArrayList<>();
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token == JsonToken.FIELD_NAME) {
          // A name that comes twice gets both values, and so differs.
          tokens = properties.computeIfAbsent(json.getText(), name -> new ArrayList<>(2));
        } else if (token != JsonToken.END_OBJECT) {
          tokens.add(token);
          tokens.add(json.getText());
        }
      }
    } catch (IOException e) {
      throw new AssertionError("Not JSON: %.2000s".formatted(line), e);
    }
    return new Node(line.substring(0, bar), properties);
  }
}
