package org.bundlor.format;

import static org.bundlor.format.FormatException.excerpt;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.plugins.memory.PropertyStates;
import org.jspecify.annotations.Nullable;

/**
 * Which descendants share a node's document: a list of relative paths whose elements are names or
 * {@code *}, and whose last may be {@code **} or carry {@code ;all}. Every prefix of a path is
 * bundled too. Immutable.
 */
public final class BundlePattern {
  private static final String ANY = "*";
  private static final String EVERYTHING = "**";

  /** Deeper than any bundle, and shallow enough for the stack. */
  private static final int MAX_DEPTH = 1000;

  /** A list must not be empty, so one that bundles nothing names a child that nobody has. */
  private static final String NO_CHILD = ":none";

  private static final class Step {
    final Map<String, Step> next = new HashMap<>();
    boolean takesAllBelow;
  }

  private final List<String> paths;
  private final Step root = new Step();

  private BundlePattern(List<String> paths) {
    if (paths.isEmpty()) {
      throw new IllegalArgumentException(
          "The pattern list is empty; name at least one relative path, such as jcr:content");
    }
    this.paths = List.copyOf(paths);
    paths.forEach(this::add);
  }

  /**
   * The pattern of a rule, as a person typed it: spaces around names and directives, and a trailing
   * slash, are dropped.
   *
   * @throws IllegalArgumentException with the reason and the remedy, if it cannot be what was meant
   */
  public static BundlePattern of(List<String> typed) {
    return new BundlePattern(typed.stream().map(BundlePattern::cleaned).distinct().toList());
  }

  /**
   * The narrowest pattern that bundles these relative paths. It has {@code *} for each name that
   * {@linkplain #canSpell cannot be spelled}. The order of the paths does not matter.
   */
  public static BundlePattern naming(Collection<String> relativePaths) {
    TreeSet<String> spelled = new TreeSet<>();
    Set<String> parents = new HashSet<>();
    for (String path : relativePaths) {
      String spelling =
          Arrays.stream(path.split("/"))
              .map(name -> canSpell(name) ? name : ANY)
              .collect(Collectors.joining("/"));
      spelled.add(spelling);
      parents.add(spelling.substring(0, Math.max(0, spelling.lastIndexOf('/'))));
    }
    spelled.removeAll(parents);
    Set<String> wild =
        spelled.stream()
            .filter(p -> List.of(p.split("/")).contains(ANY))
            .collect(Collectors.toSet());
    if (!wild.isEmpty()) {
      BundlePattern wide = new BundlePattern(List.copyOf(wild));
      spelled.removeIf(path -> !wild.contains(path) && wide.matches(path));
    }
    return new BundlePattern(spelled.isEmpty() ? List.of(NO_CHILD) : List.copyOf(spelled));
  }

  /** Whether a name stands for itself in a pattern, and not for a wildcard or a directive. */
  public static boolean canSpell(String name) {
    return name.indexOf(';') <= 0 && !name.equals(ANY) && !name.equals(EVERYTHING);
  }

  /** The pattern that is baked into a node, from the text of its marker. */
  public static BundlePattern decode(String text) {
    try {
      Iterable<String> paths =
          Values.decode(Fields.PATTERN, text, BundlePattern::noBinary).getValue(Type.STRINGS);
      List<String> list = new ArrayList<>();
      paths.forEach(list::add);
      return new BundlePattern(list);
    } catch (IllegalArgumentException e) {
      throw new FormatException("A node holds a bad bundling pattern: " + e.getMessage(), e);
    }
  }

  /** The text of the marker that bakes this pattern into a node. */
  public String encode() {
    return Values.encode(
        PropertyStates.createProperty(Fields.PATTERN, paths, Type.STRINGS),
        Blob::getContentIdentity);
  }

  public List<String> paths() {
    return paths;
  }

  /** Whether the descendant at this relative path is bundled. */
  public boolean matches(String relativePath) {
    return matches(root, relativePath, 0);
  }

  /**
   * The names of the children that are bundled below a relative path, which is empty for the
   * bundle's root. Null means any name.
   */
  public @Nullable Set<String> namesBelow(String relativePath) {
    List<Step> steps = List.of(root);
    for (String name : relativePath.isEmpty() ? new String[0] : relativePath.split("/", -1)) {
      steps =
          steps.stream()
              .flatMap(
                  step ->
                      step.takesAllBelow
                          ? Stream.of(step)
                          : Stream.of(step.next.get(ANY), step.next.get(name)))
              .filter(Objects::nonNull)
              .distinct()
              .toList();
    }
    Set<String> names = new HashSet<>();
    steps.forEach(step -> names.addAll(step.takesAllBelow ? Set.of(ANY) : step.next.keySet()));
    return names.contains(ANY) ? null : names;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BundlePattern pattern && paths.equals(pattern.paths);
  }

  @Override
  public int hashCode() {
    return paths.hashCode();
  }

  @Override
  public String toString() {
    return paths.toString();
  }

  private static boolean matches(@Nullable Step step, String path, int start) {
    if (step == null) {
      return false;
    }
    if (start > path.length() || step.takesAllBelow) {
      return true;
    }
    int slash = path.indexOf('/', start);
    int end = slash < 0 ? path.length() : slash;
    String name = path.substring(start, end);
    return matches(step.next.get(ANY), path, end + 1)
        || (!name.equals(ANY) && matches(step.next.get(name), path, end + 1));
  }

  private void add(String path) {
    List<String> elements = Arrays.stream(path.split("/")).filter(e -> !e.isEmpty()).toList();
    if (elements.size() > MAX_DEPTH) {
      throw bad(path, "has more than " + MAX_DEPTH + " elements; end it in ** instead");
    }
    Step step = root;
    for (int i = 0; i < elements.size(); i++) {
      String element = elements.get(i).equals(EVERYTHING) ? "*;all" : elements.get(i);
      int semicolon = element.indexOf(';');
      String name = semicolon > 0 ? element.substring(0, semicolon) : element;
      step = step.next.computeIfAbsent(name, unused -> new Step());
      if (semicolon > 0) {
        String directive = element.substring(semicolon + 1).toLowerCase(Locale.ROOT);
        if (!directive.equals("all") && !directive.equals("none")) {
          throw bad(
              path, "has the unknown directive ';" + excerpt(directive) + "'; use ;all or ;none");
        }
        if (i < elements.size() - 1) {
          throw bad(path, "goes on after '" + excerpt(elements.get(i)) + "', which must come last");
        }
        step.takesAllBelow |= directive.equals("all");
      }
    }
  }

  private static String cleaned(String typed) {
    String path = typed.strip();
    if (path.isEmpty()) {
      throw bad(typed, "is empty; name a relative path, such as jcr:content");
    }
    if (path.startsWith("/")) {
      throw bad(typed, "is absolute; write it relative to the node, without the first slash");
    }
    List<String> elements = Arrays.stream(path.split("/")).map(BundlePattern::stripped).toList();
    for (String element : elements) {
      String name = element.replaceFirst("(?s);.*", "");
      if (name.isEmpty() || name.equals(".") || name.equals("..")) {
        throw bad(
            typed, "has the element '" + excerpt(element) + "', which names no child; remove it");
      }
      if (name.contains(ANY) && !name.equals(ANY) && !element.equals(EVERYTHING)) {
        throw bad(
            typed, "has '" + excerpt(element) + "', but * and ** must each stand alone for a name");
      }
    }
    return String.join("/", elements);
  }

  private static String stripped(String element) {
    return Arrays.stream(element.split(";", 2)).map(String::strip).collect(Collectors.joining(";"));
  }

  private static IllegalArgumentException bad(String path, String reason) {
    return new IllegalArgumentException("The pattern '" + excerpt(path) + "' " + reason);
  }

  private static Blob noBinary(String id) {
    throw new IllegalArgumentException("It holds a binary");
  }
}
