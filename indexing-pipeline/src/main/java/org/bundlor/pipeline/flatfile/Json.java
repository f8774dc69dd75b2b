package org.bundlor.pipeline.flatfile;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The small JSON files that describe an export, as maps and lists. This stays on Jackson's
 * streaming layer because loading its object mapper would cost a short export a tenth of its time.
 */
public final class Json {
  private static final JsonFactory FACTORY = new JsonFactory();

  private final Map<?, ?> fields;

  private Json(Map<?, ?> fields) {
    this.fields = fields;
  }

  /** An object from alternating names and values, in that order. */
  public static Map<String, Object> object(Object... namesAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return object;
  }

  public static <T> T read(Path file, Function<Json, T> reader) throws IOException {
    try (JsonParser in = FACTORY.createParser(Files.readAllBytes(file))) {
      in.nextToken();
      return reader.apply(new Json((Map<?, ?>) parse(in)));
    } catch (JsonProcessingException
        | CharConversionException
        | ClassCastException
        | IllegalArgumentException e) {
      throw new DamagedFileException(file, "it is not the JSON that an export writes");
    }
  }

  /** Writes the file whole or not at all. */
  public static void write(Path file, Map<String, Object> object) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".draft");
    Files.write(draft, toBytes(object, true));
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** The object on one line. */
  public static String toText(Map<String, Object> object) throws IOException {
    return new String(toBytes(object, false), StandardCharsets.UTF_8);
  }

  static byte[] toBytes(Map<String, Object> object, boolean indented) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
      print(object, indented ? out.useDefaultPrettyPrinter() : out);
      out.writeRaw('\n');
    }
    return bytes.toByteArray();
  }

  public String string(String name) {
    return (String) field(name);
  }

  public long number(String name) {
    return Long.parseLong(string(name));
  }

  public boolean flag(String name) {
    return Boolean.parseBoolean(string(name));
  }

  public List<String> strings(String name) {
    return ((List<?>) field(name)).stream().map(String.class::cast).toList();
  }

  public List<Json> objects(String name) {
    return ((List<?>) field(name)).stream().map(item -> new Json((Map<?, ?>) item)).toList();
  }

  private Object field(String name) {
    Object value = fields.get(name);
    if (value == null) {
      throw new IllegalArgumentException("No field " + name);
    }
    return value;
  }

  private static Object parse(JsonParser in) throws IOException {
    if (in.hasToken(JsonToken.START_OBJECT)) {
      Map<String, Object> object = new LinkedHashMap<>();
      for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
        in.nextToken();
        object.put(name, parse(in));
      }
      return object;
    }
    if (in.hasToken(JsonToken.START_ARRAY)) {
      List<Object> items = new ArrayList<>();
      while (in.nextToken() != JsonToken.END_ARRAY) {
        items.add(parse(in));
      }
      return items;
    }
    if (!in.hasCurrentToken()) {
      throw new JsonParseException(in, "The file is empty");
    }
    return in.getText();
  }

  private static void print(Object value, JsonGenerator out) throws IOException {
    if (value instanceof Map<?, ?> object) {
      out.writeStartObject();
      for (Map.Entry<?, ?> field : object.entrySet()) {
        out.writeFieldName((String) field.getKey());
        print(field.getValue(), out);
      }
      out.writeEndObject();
    } else if (value instanceof Iterable<?> items) {
      out.writeStartArray();
      for (Object item : items) {
        print(item, out);
      }
      out.writeEndArray();
    } else {
      out.writeObject(value);
    }
  }
}
