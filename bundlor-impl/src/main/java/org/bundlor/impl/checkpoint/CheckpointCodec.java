package org.bundlor.impl.checkpoint;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.jackrabbit.oak.commons.json.JsopBuilder;
import org.apache.jackrabbit.oak.commons.json.JsopReader;
import org.apache.jackrabbit.oak.commons.json.JsopTokenizer;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.format.FormatException;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;

/** A checkpoint's stored text: a JSON object with the expiry first and the vector second. */
final class CheckpointCodec {
  private static final String EXPIRES = "expires";
  private static final String VECTOR = "rv";

  private CheckpointCodec() {}

  static String encode(RevisionVector revisions, long expires, Map<String, String> properties) {
    JsopBuilder json = new JsopBuilder().object();
    json.key(EXPIRES).value(Long.toString(expires)).key(VECTOR).value(revisions.toString());
    new TreeMap<>(properties).forEach((key, value) -> json.key(key).value(value));
    return json.endObject().toString();
  }

  /** Decodes a checkpoint. One that has no vector stands for the time in its name. */
  static Checkpoint decode(Revision name, String text, Supplier<RevisionVector> head) {
    try {
      String expires = text;
      RevisionVector revisions = null;
      Map<String, String> properties = new HashMap<>();
      if (text.startsWith("{")) {
        JsopReader json = new JsopTokenizer(text);
        json.read('{');
        for (int position = 0; position == 0 || json.matches(','); position++) {
          String key = json.readString();
          json.read(':');
          String value = json.readString();
          if (position == 0) {
            expires = value;
          } else if (position == 1 && key.equals(VECTOR)) {
            revisions = RevisionVector.parse(value);
          } else {
            properties.put(key, value);
          }
        }
      }
      return new Checkpoint(
          name.toString(),
          revisions == null ? at(name, head.get()) : revisions,
          Instant.ofEpochMilli(Long.parseLong(expires)),
          properties);
    } catch (IllegalArgumentException e) {
      throw new FormatException("The stored checkpoint " + name + " is malformed", e);
    }
  }

  private static RevisionVector at(Revision name, RevisionVector head) {
    RevisionVector revisions = RevisionVector.EMPTY;
    for (Revision newest : head) {
      int member = newest.clusterId();
      Revision then = member == name.clusterId() ? name : new Revision(name.timestamp(), 0, member);
      revisions = revisions.advance(then.isAfter(newest) ? newest : then);
    }
    return revisions;
  }
}
