package org.bundlor.launcher.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.util.Dictionary;
import java.util.HashSet;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.felix.cm.file.ConfigurationHandler;
import org.osgi.framework.FrameworkUtil;

/** The three kinds of file that Felix and Sling users have. A message never quotes a value. */
enum Syntax {
  PROPERTIES(".cfg") {
    @Override
    Map<?, ?> parse(String text) throws IOException {
      var properties = new SingleProperties();
      properties.load(new StringReader(text));
      // Properties would take these for part of the value.
      for (String name : properties.stringPropertyNames()) {
        if (properties
            .getProperty(name)
            .matches("(?s)[\"'].*[\"']\\s*|\\[(\\s*\".*|.*]\\s*)|.*\\s[#;].*")) {
          throw new IllegalArgumentException(
              name
                  + " has quotes, brackets or a comment. Remove them; if they are part of the value, write a .cfg.json file.");
        }
      }
      return properties;
    }
  },

  FELIX(".config") {
    @Override
    Map<?, ?> parse(String text) {
      String remedy = " cannot be read. Write NAME=\"TEXT\", or name the file .cfg.";
      Dictionary<?, ?> read;
      try {
        read = ConfigurationHandler.read(new ByteArrayInputStream(text.getBytes(UTF_8)));
      } catch (IOException | NumberFormatException e) {
        throw new IllegalArgumentException("a line" + remedy);
      }
      // Felix passes over some of what it cannot read.
      Set<String> names = new HashSet<>();
      for (Matcher line = ASSIGNMENT.matcher(text); line.find(); ) {
        if (read.get(line.group(1)) == null) {
          throw new IllegalArgumentException(line.group(1) + remedy);
        }
        if (!names.add(line.group(1))) {
          throw setTwice(line.group(1));
        }
      }
      return FrameworkUtil.asMap(read);
    }
  },

  JSON(".cfg.json") {
    @Override
    Map<?, ?> parse(String text) {
      var mapper =
          JsonMapper.builder()
              .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
              .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
              .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .build();
      try {
        Map<?, ?> object = mapper.readValue(text, Map.class);
        if (object == null) {
          throw new IllegalArgumentException("it must hold one object.");
        }
        return object;
      } catch (JsonProcessingException e) {
        throw new IllegalArgumentException(
            "line %d is not valid JSON. Write one object, with each name once and text in double quotes."
                .formatted(e.getLocation().getLineNr()));
      }
    }
  };

  private static final Pattern ASSIGNMENT = Pattern.compile("(?m)^\\h*([\\w.-]+)\\h*[=:]");

  final String suffix;

  Syntax(String suffix) {
    this.suffix = suffix;
  }

  /**
   * The values by name: text, numbers, booleans, and lists or arrays of them.
   *
   * @throws IllegalArgumentException with the cause and the remedy
   */
  abstract Map<?, ?> parse(String text) throws IOException;

  /** Also of the non-breaking spaces that come along from a web page. */
  static String strip(String text) {
    return StringUtils.strip(text, " \t\u00A0\u202F").strip();
  }

  static IllegalArgumentException setTwice(String name) {
    return new IllegalArgumentException(name + " is set twice. Keep one, or write a list.");
  }

  /** Properties would keep the last of two values. */
  @SuppressWarnings("serial")
  private static final class SingleProperties extends Properties {
    @Override
    public synchronized Object put(Object name, Object value) {
      if (containsKey(name)) {
        throw setTwice(name.toString());
      }
      return super.put(name, value);
    }
  }
}
