package org.bundlor.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bundlor.format.FormatException.excerpt;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A stored document of any collection, as raw BSON. Creating one finds where its fields lie; a
 * value is decoded only when asked for. Immutable, provided that nobody changes the bytes.
 *
 * <p>Field names are as stored, so a property's name must be {@linkplain Keys#escape escaped}.
 */
public final class Document {
  /** MongoDB's limit, which every back end applies. */
  public static final int MAX_BYTES = 16 * 1024 * 1024;

  private final byte[] buffer;
  private final int offset;

  /** For each field its start and the end of its key; then the end of the last field. */
  private final int[] positions;

  private final int fieldCount;

  /** Indexes of the fields that start with an underscore, so that lookups pass over properties. */
  private final int[] systemFields;

  private Document(byte[] buffer, int offset) {
    this.buffer = buffer;
    this.offset = offset;
    int limit = Bson.valueEnd(buffer, Bson.MAP, offset, buffer.length) - 1;
    int[] found = new int[Math.min(2 * ((limit - offset) / 40) + 17, 257)];
    int[] system = new int[8];
    int count = 0;
    int systemCount = 0;
    int at = offset + 4;
    while (at < limit) {
      if (2 * count + 2 >= found.length) {
        found = Arrays.copyOf(found, 2 * found.length + 1);
      }
      int keyEnd = Bson.keyEnd(buffer, at, limit);
      if (buffer[at + 1] == '_') {
        if (systemCount == system.length) {
          system = Arrays.copyOf(system, 2 * systemCount);
        }
        system[systemCount++] = count;
      }
      found[2 * count] = at;
      found[2 * count + 1] = keyEnd;
      count++;
      at = Bson.valueEnd(buffer, buffer[at], keyEnd + 1, limit);
    }
    found[2 * count] = at;
    positions = found;
    fieldCount = count;
    systemFields = systemCount == system.length ? system : Arrays.copyOf(system, systemCount);
  }

  public static Document of(byte[] bson) {
    return new Document(bson, 0);
  }

  /** The document that starts at {@code offset}. It keeps the whole buffer alive. */
  public static Document of(byte[] buffer, int offset) {
    return new Document(buffer, offset);
  }

  /** Exactly this document's BSON. It is not copied if it fills its buffer: do not change it. */
  public byte[] bytes() {
    return size() == buffer.length ? buffer : Arrays.copyOfRange(buffer, offset, offset + size());
  }

  public int size() {
    return Bson.int32(buffer, offset);
  }

  public String id() {
    int index = indexOf(Fields.ID);
    if (index < 0 || typeOf(index) != Bson.STRING) {
      throw new FormatException("A document has no string as its _id");
    }
    return Bson.string(buffer, keyEnd(index) + 1);
  }

  /** The node's path, also behind a hashed id. */
  public String path() {
    String id = id();
    String path = Ids.isHashed(id) ? string(Fields.PATH) : id.substring(id.indexOf(':') + 1);
    if (path == null) {
      throw malformed("It has a hashed id but no _path");
    }
    if (!path.startsWith("/") && !path.startsWith("p/")) {
      throw malformed("Its path is not absolute");
    }
    return path;
  }

  /** Whether this holds old revisions of another document, and is no node itself. */
  public boolean isSplit() {
    return has(Fields.SPLIT_TYPE);
  }

  public boolean has(String field) {
    return indexOf(field) >= 0;
  }

  /** A plain field as {@code String}, {@code Long}, {@code Boolean} or {@code byte[]}. */
  public @Nullable Object get(String field) {
    int index = indexOf(field);
    try {
      return index < 0 ? null : Bson.scalar(buffer, typeOf(index), keyEnd(index) + 1);
    } catch (FormatException e) {
      throw malformed("Its field " + field + " is no plain value");
    }
  }

  public @Nullable String string(String field) {
    return get(field) instanceof String text ? text : null;
  }

  /** A numeric field, or 0 if it is missing or null. */
  public long number(String field) {
    return get(field) instanceof Long number ? number : 0;
  }

  public boolean isTrue(String field) {
    return get(field) instanceof Boolean flag && flag;
  }

  public boolean hasEntry(String field, String key) {
    return cursor(field).seek(key.getBytes(UTF_8));
  }

  /** The value of one entry of a map; null also if the entry or the map is missing. */
  public @Nullable String entry(String field, String key) {
    MapCursor cursor = cursor(field);
    return cursor.seek(key.getBytes(UTF_8)) ? cursor.text() : null;
  }

  /** The keys of a revision map, in no order. */
  public List<Revision> revisions(String field) {
    List<Revision> revisions = new ArrayList<>();
    for (MapCursor cursor = cursor(field); cursor.next(); ) {
      revisions.add(cursor.revision());
    }
    return revisions;
  }

  /** The number of entries of a revision map. */
  public int entryCount(String field) {
    int count = 0;
    for (MapCursor cursor = cursor(field); cursor.next(); ) {
      count++;
    }
    return count;
  }

  /** A revision map, decoded. */
  public Map<Revision, @Nullable String> entries(String field) {
    return entries(indexOf(field));
  }

  /** The maps of {@code _deleted} and of every property and marker, decoded, by field name. */
  public Map<String, Map<Revision, @Nullable String>> changes() {
    Map<String, Map<Revision, @Nullable String>> changes = new HashMap<>();
    for (int field = 0; field < fieldCount; field++) {
      if (isProperty(field)) {
        changes.put(key(field), entries(field));
      }
    }
    changes.put(Fields.DELETED, entries(Fields.DELETED));
    return changes;
  }

  /** The keys of {@code _revisions} and {@code _commitRoot}: the commits that touched it. */
  public Set<Revision> touches() {
    return touchesBeyond(RevisionVector.EMPTY);
  }

  /** Those of the {@link #touches} that a vector does not cover. */
  public Set<Revision> touchesBeyond(RevisionVector seen) {
    Set<Revision> touches = new HashSet<>();
    for (String field : List.of(Fields.COMMIT_ROOT, Fields.REVISIONS)) {
      for (MapCursor cursor = cursor(field); cursor.next(); ) {
        Revision touch = cursor.revision();
        if (!seen.covers(touch)) {
          touches.add(touch);
        }
      }
    }
    return touches;
  }

  /** The values of {@code _lastRev} or {@code _sweepRev}. */
  public RevisionVector vector(String field) {
    List<Revision> values = new ArrayList<>();
    for (MapCursor cursor = cursor(field); cursor.next(); ) {
      String text = cursor.text();
      if (text != null) {
        values.add(Revision.parse(text));
      }
    }
    return RevisionVector.covering(values);
  }

  /** The paths of the nodes that are, or once were, bundled into this document. */
  public List<String> bundledPaths() {
    String path = path();
    return IntStream.range(0, fieldCount)
        .mapToObj(this::key)
        .map(Keys::bundledPath)
        .filter(Objects::nonNull)
        .map(relative -> Ids.childPath(path, relative))
        .toList();
  }

  /** The number of bytes that each field takes, by name. */
  public Map<String, Integer> fieldSizes() {
    Map<String, Integer> sizes = new HashMap<>();
    for (int field = 0; field < fieldCount; field++) {
      sizes.put(key(field), fieldStart(field + 1) - fieldStart(field));
    }
    return sizes;
  }

  @Override
  public String toString() {
    return "Document " + id();
  }

  /** The error that names this document, followed by a sentence on what is wrong with it. */
  FormatException malformed(@Nullable String problem) {
    return new FormatException("The document " + excerpt(id()) + " is malformed. " + problem);
  }

  byte[] buffer() {
    return buffer;
  }

  int fieldCount() {
    return fieldCount;
  }

  int fieldStart(int field) {
    return positions[2 * field];
  }

  int keyEnd(int field) {
    return positions[2 * field + 1];
  }

  byte typeOf(int field) {
    return buffer[fieldStart(field)];
  }

  String key(int field) {
    return RecentNames.decode(buffer, fieldStart(field) + 1, keyEnd(field));
  }

  /** {@link Keys#isProperty} on the bytes. */
  boolean isProperty(int field) {
    int key = fieldStart(field) + 1;
    return buffer[key] != '_' || buffer[key + 1] == '_' || buffer[key + 1] == '$';
  }

  int indexOf(String field) {
    if (Keys.isProperty(field)) {
      byte[] key = field.getBytes(UTF_8);
      return indexOf(key, 0, key.length);
    }
    for (int index : systemFields) {
      if (hasAsciiKey(index, field)) {
        return index;
      }
    }
    return -1;
  }

  int indexOf(byte[] key, int start, int end) {
    for (int index = 0; index < fieldCount; index++) {
      if (Arrays.equals(buffer, fieldStart(index) + 1, keyEnd(index), key, start, end)) {
        return index;
      }
    }
    return -1;
  }

  private boolean hasAsciiKey(int field, String name) {
    int key = fieldStart(field) + 1;
    if (keyEnd(field) - key != name.length()) {
      return false;
    }
    for (int i = 1; i < name.length(); i++) {
      if (buffer[key + i] != name.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private MapCursor cursor(String field) {
    return new MapCursor().open(this, indexOf(field));
  }

  private Map<Revision, @Nullable String> entries(int field) {
    Map<Revision, @Nullable String> entries = new HashMap<>();
    for (MapCursor cursor = new MapCursor().open(this, field); cursor.next(); ) {
      entries.put(cursor.revision(), cursor.text());
    }
    return entries;
  }
}
