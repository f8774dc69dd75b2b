package org.bundlor.launcher.config;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Components;
import org.jspecify.annotations.Nullable;

/**
 * Reads a folder of ConfigAdmin files. ConfigAdmin takes any name and value, and a component then
 * ignores what is misspelt; so files are checked against the metatype here.
 */
public final class ConfigFolder {
  private static final String OURS = "(?i)org\\.bundlor\\..*";

  /** Hidden files, and what editors leave behind. */
  private static final String IGNORED = "(?i)[.#].*|.*(~|\\.bak|\\.orig|\\.md)";

  private final SortedMap<String, Metatype> metatypes;

  ConfigFolder(SortedMap<String, Metatype> metatypes) {
    this.metatypes = metatypes;
  }

  /**
   * Reads every file.
   *
   * @throws BundlorException for the first that is wrong
   */
  public static List<ConfigFile> read(Path folder, List<Path> bundles) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new BundlorException(folder + " is no folder. Name the one that holds the files.");
    }
    return new ConfigFolder(Metatype.byPid(bundles)).read(folder);
  }

  List<ConfigFile> read(Path folder) throws IOException {
    Map<String, ConfigFile> byPid = new LinkedHashMap<>();
    try (Stream<Path> paths = Files.list(folder)) {
      for (Path path : paths.sorted().toList()) {
        if (path.getFileName().toString().matches(IGNORED)) {
          continue;
        }
        ConfigFile file = readFile(path);
        ConfigFile other = byPid.put(file.pid(), file);
        if (other != null) {
          throw new BundlorException(
              "%s and %s both configure %s. Keep one.".formatted(other.path(), path, file.pid()));
        }
      }
    }
    return List.copyOf(byPid.values());
  }

  private ConfigFile readFile(Path path) {
    String name = path.getFileName().toString();
    try {
      Syntax syntax = syntaxOf(name);
      // Sling's installer also parts a factory from the name with a dash.
      String whole = name.substring(0, name.length() - syntax.suffix.length()).strip();
      String[] parts =
          whole.split(whole.contains("~") || metatypes.containsKey(whole) ? "~" : "-", 2);
      Metatype type = metatypeOf(parts[0], parts.length == 2);
      String pid =
          (type == null ? parts[0] : type.pid()) + (parts.length == 2 ? "~" + parts[1] : "");
      String text = Files.readString(path).replace("\uFEFF", "").replaceAll("\r\n?", "\n");
      return new ConfigFile(path, pid, settings(syntax.parse(text), type, syntax));
    } catch (CharacterCodingException e) {
      throw new BundlorException(path + " is not in UTF-8. Save it in that encoding.", e);
    } catch (IllegalArgumentException e) {
      throw new BundlorException(path + ": " + e.getMessage());
    } catch (IOException e) {
      throw new BundlorException("Cannot read %s: %s".formatted(path, e), e);
    }
  }

  private static Syntax syntaxOf(String name) {
    for (Syntax syntax : Syntax.values()) {
      if (name.toLowerCase(Locale.ROOT).endsWith(syntax.suffix)) {
        return syntax;
      }
    }
    throw new IllegalArgumentException(
        "a configuration is named PID.cfg, PID.config or PID.cfg.json. Rename it or move it away.");
  }

  private @Nullable Metatype metatypeOf(String pid, boolean isNamed) {
    Metatype type = metatypes.get(pid);
    if (type == null && pid.matches(OURS)) {
      throw new IllegalArgumentException(
          "Bundlor has no such PID. It has %s."
              .formatted(
                  metatypes.keySet().stream().filter(p -> p.matches(OURS)).collect(joining(", "))));
    }
    if (type != null && type.isFactory() != isNamed) {
      throw new IllegalArgumentException(
          type.isFactory()
              ? "there can be several of these. Name the file %s~NAME.".formatted(type.pid())
              : "there is only one of these. Name the file %s.".formatted(type.pid()));
    }
    return type;
  }

  private static Map<String, Object> settings(
      Map<?, ?> parsed, @Nullable Metatype type, Syntax syntax) {
    Map<String, Object> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    parsed.forEach(
        (key, value) -> {
          // JSON files write NAME:TYPE.
          String[] parts = Syntax.strip(key.toString()).split(":", 2);
          if (parts[0].isEmpty()) {
            return;
          }
          Attribute attribute = attributeOf(parts[0], type);
          if (attribute == null && parts.length == 2) {
            attribute = Attribute.ofType(parts[0], parts[1]);
          }
          String id = attribute == null ? parts[0] : attribute.id();
          if (settings.put(id, valueOf(id, value, attribute, syntax)) != null) {
            throw Syntax.setTwice(id);
          }
        });
    return settings;
  }

  private static @Nullable Attribute attributeOf(String name, @Nullable Metatype type) {
    if (name.equals("service.ranking")) {
      return Attribute.ofType(name, "Integer");
    }
    if (type == null) {
      return null;
    }
    for (Attribute attribute : type.attributes()) {
      if (attribute.id().equalsIgnoreCase(name)) {
        return attribute;
      }
    }
    // Other projects read settings that their metatype does not list.
    if (type.pid().matches(OURS) && !Components.isForeignProperty(name)) {
      throw new IllegalArgumentException(
          "there is no setting '%s'. There are: %s."
              .formatted(
                  name, type.attributes().stream().map(Attribute::id).collect(joining(", "))));
    }
    return null;
  }

  private static Object valueOf(
      String id, @Nullable Object value, @Nullable Attribute attribute, Syntax syntax) {
    if (value == null || value instanceof Map) {
      throw new IllegalArgumentException(id + " must be text, a number, true, false or a list.");
    }
    if (attribute == null) {
      return value instanceof String text ? Syntax.strip(text) : value;
    }
    try {
      return attribute.convert(texts(value, attribute.isList() && syntax == Syntax.PROPERTIES));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(id + " " + e.getMessage() + ".", e);
    }
  }

  private static List<String> texts(Object value, boolean commaSeparated) {
    if (value instanceof Collection<?> list) {
      return list.stream().map(String::valueOf).toList();
    }
    if (value.getClass().isArray()) {
      return IntStream.range(0, Array.getLength(value))
          .mapToObj(i -> String.valueOf(Array.get(value, i)))
          .toList();
    }
    return commaSeparated
        ? Stream.of(value.toString().split(",")).filter(text -> !text.isBlank()).toList()
        : List.of(value.toString());
  }
}
