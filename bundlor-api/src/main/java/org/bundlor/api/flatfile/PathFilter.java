package org.bundlor.api.flatfile;

import java.io.Serializable;
import java.util.Collection;
import java.util.List;

/**
 * One index's included and excluded subtrees, as in Oak's {@code includedPaths} and {@code
 * excludedPaths}. An exclude wins over an include.
 *
 * @param includes absolute paths; none means the root
 * @param excludes absolute paths
 */
public record PathFilter(List<String> includes, List<String> excludes) implements Serializable {
  public static final PathFilter ALL = new PathFilter(List.of(), List.of());

  public PathFilter {
    includes = includes.isEmpty() ? List.of("/") : normalized(includes);
    excludes = normalized(excludes);
  }

  /** Whether the node is included, or is an ancestor of an included path, and is not excluded. */
  public boolean keeps(String path) {
    for (String exclude : excludes) {
      if (contains(exclude, path)) {
        return false;
      }
    }
    for (String include : includes) {
      if (contains(include, path) || contains(path, include)) {
        return true;
      }
    }
    return false;
  }

  /** Whether {@code path} is {@code root} or lies below it. */
  public static boolean contains(String root, String path) {
    return path.startsWith(root)
        && (root.length() == 1
            || path.length() == root.length()
            || path.charAt(root.length()) == '/');
  }

  @Override
  public String toString() {
    String included = String.join(", ", includes);
    return excludes.isEmpty() ? included : included + " without " + String.join(", ", excludes);
  }

  private static List<String> normalized(Collection<String> paths) {
    return paths.stream().map(PathFilter::normalized).distinct().sorted().toList();
  }

  private static String normalized(String path) {
    if (!path.startsWith("/")) {
      throw new IllegalArgumentException(
          "The path '%s' is not absolute: start it with a slash.".formatted(path));
    }
    String single = path.replaceAll("/+", "/");
    return single.length() > 1 && single.endsWith("/")
        ? single.substring(0, single.length() - 1)
        : single;
  }
}
