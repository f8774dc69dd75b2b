package org.bundlor.api.index;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.commons.json.JsopReader;
import org.apache.jackrabbit.oak.commons.json.JsopTokenizer;
import org.bundlor.format.FormatException;
import org.bundlor.format.Values;
import org.jspecify.annotations.Nullable;

/** Reads the JSON half of a flat file's line. */
public final class NodeJson {
  private NodeJson() {}

  /**
   * All properties, by name.
   *
   * @param blobs gives the binary for an id; it should not read it yet
   */
  public static Map<String, PropertyState> properties(String json, Function<String, Blob> blobs) {
    Map<String, PropertyState> properties = new LinkedHashMap<>();
    JsopReader reader = new JsopTokenizer(json);
    try {
      reader.read('{');
      while (!reader.matches('}')) {
        String name = reader.readString();
        reader.read(':');
        properties.put(name, Values.read(name, reader, blobs));
        reader.matches(',');
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      // The cause quotes the node's values, which must stay out of logs.
      throw new FormatException("The stored properties of a node are malformed");
    }
    return properties;
  }

  /**
   * One property, without parsing the others.
   *
   * @param name starts with a letter, and has no character that JSON escapes
   */
  public static @Nullable PropertyState property(
      String json, String name, Function<String, Blob> blobs) {
    for (int at = json.indexOf(name); at >= 0; at = json.indexOf(name, at + 1)) {
      // Inside a string a quote follows a backslash, so only a key can look like this.
      int end = at + name.length();
      if ((json.startsWith("{\"", at - 2) || json.startsWith(",\"", at - 2))
          && json.startsWith("\":", end)) {
        return Values.read(name, new JsopTokenizer(json, end + 2), blobs);
      }
    }
    return null;
  }

  /** False if the node certainly has no binary. */
  public static boolean mayHaveBinary(String json) {
    return json.contains("\":blobId:");
  }
}
