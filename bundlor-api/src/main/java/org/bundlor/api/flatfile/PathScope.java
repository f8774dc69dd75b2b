package org.bundlor.api.flatfile;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * The paths of an export: those that at least one filter keeps.
 *
 * @param filters at least one, usually one for each index
 */
public record PathScope(List<PathFilter> filters) implements Serializable {
  public static final PathScope ALL = new PathScope(List.of(PathFilter.ALL));

  public PathScope {
    if (filters.isEmpty()) {
      throw new IllegalArgumentException("A scope needs at least one filter.");
    }
    filters =
        filters.contains(PathFilter.ALL)
            ? List.of(PathFilter.ALL)
            : filters.stream().distinct().toList();
  }

  public static PathScope of(List<String> includes, List<String> excludes) {
    return new PathScope(List.of(new PathFilter(includes, excludes)));
  }

  public boolean keeps(String path) {
    for (PathFilter filter : filters) {
      if (filter.keeps(path)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the path is kept and not hidden, which is when an export has a line for its node. */
  public boolean exports(String path) {
    return !path.contains("/:") && keeps(path);
  }

  /** Whether this scope keeps every path that {@code other} keeps. */
  public boolean covers(PathFilter other) {
    // Either answer changes only at a path that some filter names, or just below one. The empty
    // name stands for a child that no filter names.
    return Stream.concat(filters.stream(), Stream.of(other))
        .flatMap(f -> Stream.concat(f.includes().stream(), f.excludes().stream()))
        .flatMap(path -> Stream.of(path, path + "//"))
        .allMatch(path -> keeps(path) || !other.keeps(path));
  }

  @Override
  public String toString() {
    return String.join("; ", filters.stream().map(PathFilter::toString).toList());
  }
}
