package org.bundlor.launcher.config;

import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.BooleanUtils;

/** One setting in a metatype. What the bundle leaves out is empty. */
public record Attribute(
    String id,
    String type,
    boolean isList,
    String min,
    String max,
    String defaultValue,
    String description) {

  /** For a setting of which only the type is known, written as {@code Long} or {@code String[]}. */
  static Attribute ofType(String id, String type) {
    String element = type.replaceAll("\\[]|Collection<|>", "");
    return new Attribute(id, element, !element.equals(type), "", "", "", "");
  }

  /**
   * The value for ConfigAdmin. Declarative Services would convert text too, but would take {@code
   * yes} for false.
   *
   * @throws IllegalArgumentException with what is expected; never with the value, which may be
   *     secret
   */
  Object convert(List<String> texts) {
    if (!isList) {
      if (texts.size() != 1) {
        throw new IllegalArgumentException("takes one value, and no list");
      }
      return convert(texts.get(0));
    }
    List<Object> values = texts.stream().map(this::convert).toList();
    return values.stream().allMatch(String.class::isInstance)
        ? values.toArray(new String[0])
        : values;
  }

  private Object convert(String typed) {
    String text = Syntax.strip(typed);
    try {
      return switch (type.toLowerCase(Locale.ROOT)) {
        case "boolean" -> truth(text);
        case "integer", "int" -> inRange(Integer.valueOf(text));
        case "long" -> inRange(Long.valueOf(text));
        case "double" -> inRange(Double.valueOf(text));
        case "float" -> inRange(Float.valueOf(text));
        default -> text;
      };
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "must be a number of type %s, with no unit, quotes, separators or comment"
              .formatted(type));
    }
  }

  private static Boolean truth(String text) {
    Boolean truth = BooleanUtils.toBooleanObject(text);
    if (truth == null) {
      throw new IllegalArgumentException("must be true or false");
    }
    return truth;
  }

  private Number inRange(Number value) {
    if (!min.isEmpty() && value.doubleValue() < Double.parseDouble(min)) {
      throw new IllegalArgumentException("must be at least " + min);
    }
    if (!max.isEmpty() && value.doubleValue() > Double.parseDouble(max)) {
      throw new IllegalArgumentException("must be at most " + max);
    }
    return value;
  }
}
