package org.bundlor.format;

import static org.bundlor.format.FormatException.excerpt;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import javax.jcr.PropertyType;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.commons.json.JsopBuilder;
import org.apache.jackrabbit.oak.commons.json.JsopReader;
import org.apache.jackrabbit.oak.commons.json.JsopTokenizer;
import org.apache.jackrabbit.oak.json.TypeCodes;
import org.apache.jackrabbit.oak.plugins.memory.PropertyStates;
import org.apache.jackrabbit.oak.plugins.memory.StringBasedBlob;
import org.apache.jackrabbit.oak.plugins.memory.StringPropertyState;
import org.apache.jackrabbit.oak.plugins.value.Conversions;

/** A property's value as JSON text, the same in a document and in the flat file. */
public final class Values {
  /** What stands before a value in a JSON string, by the tag of its type. */
  private static final String[] PREFIXES = new String[PropertyType.DECIMAL + 1];

  static {
    Arrays.setAll(PREFIXES, tag -> TypeCodes.encode(tag, ""));
  }

  private Values() {}

  /**
   * The text of a value.
   *
   * @param blobIds gives a binary's id in the blob store
   */
  public static String encode(PropertyState property, Function<Blob, String> blobIds) {
    int tag = property.getType().tag();
    String prefix = PREFIXES[tag];
    return switch (tag) {
      case PropertyType.STRING ->
          spell(
              property,
              Type.STRING,
              Type.STRINGS,
              s -> quoted(TypeCodes.split(s) < 0 ? "" : prefix, s));
      case PropertyType.LONG -> spell(property, Type.LONG, Type.LONGS, Object::toString);
      case PropertyType.BOOLEAN -> spell(property, Type.BOOLEAN, Type.BOOLEANS, Object::toString);
      case PropertyType.DOUBLE ->
          spell(
              property,
              Type.DOUBLE,
              Type.DOUBLES,
              d -> Double.isFinite(d) ? d.toString() : quoted(prefix, d.toString()));
      case PropertyType.BINARY ->
          spell(property, Type.BINARY, Type.BINARIES, blob -> quoted(prefix, blobIds.apply(blob)));
      default -> spell(property, Type.STRING, Type.STRINGS, s -> quoted(prefix, s));
    };
  }

  /**
   * The property that a text stands for.
   *
   * @param blobs gives the binary for an id; it should not read it yet
   */
  public static PropertyState decode(String name, String text, Function<String, Blob> blobs) {
    if (isPlainString(text)) {
      return StringPropertyState.stringProperty(name, text.substring(1, text.length() - 1));
    }
    JsopReader json = new JsopTokenizer(text);
    PropertyState property = read(name, json, blobs);
    if (!json.matches(JsopReader.END)) {
      throw malformed(name);
    }
    return property;
  }

  /** The ids of the binaries in a text. */
  public static List<String> blobIds(String text) {
    if (!text.contains("\":blobId:")) {
      return List.of();
    }
    List<String> ids = new ArrayList<>();
    decode(
        "binary",
        text,
        id -> {
          ids.add(id);
          return new StringBasedBlob(id);
        });
    return ids;
  }

  /** Reads one value, single or multiple, at the reader's position. */
  public static PropertyState read(String name, JsopReader json, Function<String, Blob> blobs) {
    try {
      if (json.matches('[')) {
        return readArray(name, json, blobs);
      }
      Scalar scalar = scalar(json, blobs);
      return PropertyStates.createProperty(name, scalar.value(), scalar.type());
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      // The cause quotes the value, which must stay out of logs.
      throw malformed(name);
    }
  }

  private static <T> String spell(
      PropertyState property, Type<T> one, Type<Iterable<T>> many, Function<T, String> spelling) {
    if (!property.isArray()) {
      return spelling.apply(property.getValue(one));
    }
    int tag = property.getType().tag();
    if (property.count() == 0 && tag != PropertyType.STRING) {
      return quoted(TypeCodes.EMPTY_ARRAY, PropertyType.nameFromValue(tag));
    }
    StringJoiner array = new StringJoiner(",", "[", "]");
    for (T value : property.getValue(many)) {
      array.add(spelling.apply(value));
    }
    return array.toString();
  }

  /** Oak's own quoting overlooks a low surrogate that stands alone, which UTF-8 would then lose. */
  private static String quoted(String prefix, String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c == '"' || c == '\\' || Character.isSurrogate(c)) {
        StringBuilder json = new StringBuilder(text.length() + 32).append('"').append(prefix);
        JsopBuilder.escape(text, json);
        return json.append('"').toString();
      }
    }
    return '"' + prefix + text + '"';
  }

  private static PropertyState readArray(
      String name, JsopReader json, Function<String, Blob> blobs) {
    List<Object> values = new ArrayList<>();
    Type<?> type = Type.STRING;
    while (!json.matches(']')) {
      if (!values.isEmpty()) {
        json.read(',');
      }
      Scalar scalar = scalar(json, blobs);
      if (scalar.type().isArray() || (!values.isEmpty() && scalar.type().tag() != type.tag())) {
        throw malformed(name);
      }
      values.add(scalar.value());
      type = scalar.type();
    }
    return PropertyStates.createProperty(name, values, type.getArrayType());
  }

  private static FormatException malformed(String name) {
    return new FormatException("The stored value of property '" + excerpt(name) + "' is malformed");
  }

  private record Scalar(Object value, Type<?> type) {}

  private static boolean isPlainString(String text) {
    int length = text.length();
    return length >= 2
        && text.charAt(0) == '"'
        && text.charAt(1) != ':'
        && (length < 6 || text.charAt(4) != ':')
        && text.indexOf('"', 1) == length - 1
        && text.indexOf('\\') < 0;
  }

  private static Scalar scalar(JsopReader json, Function<String, Blob> blobs) {
    if (json.matches(JsopReader.NUMBER)) {
      return number(json.getToken());
    }
    if (json.matches(JsopReader.TRUE)) {
      return new Scalar(true, Type.BOOLEAN);
    }
    if (json.matches(JsopReader.FALSE)) {
      return new Scalar(false, Type.BOOLEAN);
    }
    String text = json.read(JsopReader.STRING);
    if (text.startsWith(TypeCodes.EMPTY_ARRAY)) {
      int tag = PropertyType.valueFromName(text.substring(TypeCodes.EMPTY_ARRAY.length()));
      return new Scalar(List.of(), Type.fromTag(tag, true));
    }
    int split = TypeCodes.split(text);
    if (split < 0) {
      return new Scalar(text, Type.STRING);
    }
    int tag = TypeCodes.decodeType(split, text);
    String value = TypeCodes.decodeName(split, text);
    return switch (tag) {
      case PropertyType.UNDEFINED -> new Scalar(text, Type.STRING);
      case PropertyType.BINARY -> new Scalar(blobs.apply(value), Type.BINARY);
      case PropertyType.LONG -> new Scalar(Conversions.convert(value).toLong(), Type.LONG);
      case PropertyType.DOUBLE -> new Scalar(Conversions.convert(value).toDouble(), Type.DOUBLE);
      case PropertyType.BOOLEAN -> new Scalar(Conversions.convert(value).toBoolean(), Type.BOOLEAN);
      case PropertyType.DECIMAL -> new Scalar(Conversions.convert(value).toDecimal(), Type.DECIMAL);
      default -> new Scalar(value, Type.fromTag(tag, false));
    };
  }

  private static Scalar number(String text) {
    if (text.indexOf('.') >= 0) {
      return new Scalar(Double.parseDouble(text), Type.DOUBLE);
    }
    try {
      return new Scalar(Long.parseLong(text), Type.LONG);
    } catch (NumberFormatException notALong) {
      return new Scalar(Double.parseDouble(text), Type.DOUBLE);
    }
  }
}
