package org.bundlor.api.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bundlor.api.flatfile.PathFilter;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.format.IdRange;
import org.bundlor.format.Ids;

/**
 * The ids that a scope needs, which every source divides into partitions in the same way.
 *
 * <p>They are of three kinds: the included paths and their ancestors, any of which may be a bundle
 * that reaches into the scope; the spans of paths below them; and all hashed ids, whose paths only
 * the documents can tell.
 */
public final class Selection {
  /** The order of ids in a store. */
  public static final Comparator<String> ID_ORDER =
      (a, b) -> Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8));

  /** The span of all hashed ids. */
  private static final IdRange HASHED = new IdRange("h", "i");

  private static final String LAST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

  private static final String HIDDEN = "/:";
  private static final int MAX_SKIPPED_TREES = 64;

  private final PathScope scope;
  private final List<IdRange> spans;

  public Selection(PathScope scope) {
    this.scope = scope;
    this.spans = spansOf(scope);
  }

  /**
   * A document that stands for several in an estimate.
   *
   * @param id its id; that of a hidden node may end at the colon that hides it
   * @param documents how many it stands for
   * @param bytes the BSON of them all
   */
  public record Sample(String id, long documents, long bytes) {
    boolean isHidden() {
      return id.contains(HIDDEN);
    }

    String afterDepth() {
      return id.substring(id.indexOf(':') + 1);
    }
  }

  /**
   * The depths below the root at which a store has documents, at one lookup for each.
   *
   * @param firstId the lowest id of {@code nodes} in a range
   */
  public static List<Integer> depths(Function<IdRange, Optional<String>> firstId) {
    List<Integer> depths = new ArrayList<>();
    Optional<String> id = firstId.apply(new IdRange("1", ":"));
    while (id.isPresent()) {
      String depth = id.get().substring(0, id.get().indexOf(':'));
      depths.add(Integer.valueOf(depth));
      id = firstId.apply(new IdRange(depth + ";", ":"));
    }
    return depths;
  }

  /** How many documents a sample should stand for: some dozens of samples to a partition. */
  public static int sampleStride(long partitionBytes) {
    return (int) Math.max(25, Math.min(500, partitionBytes >> 15));
  }

  /** What the paths below {@code path} start with. */
  public static String prefix(String path) {
    return path.equals("/") ? path : path + "/";
  }

  /** The included paths and their ancestors. */
  public Partition.ByIds ancestors() {
    SortedSet<String> ids = new TreeSet<>();
    for (PathFilter filter : scope.filters()) {
      for (String include : filter.includes()) {
        for (int depth = Ids.depth(include); depth >= 0; depth--) {
          ids.add(Ids.of(Ids.ancestor(include, depth)));
        }
      }
    }
    return new Partition.ByIds(List.copyOf(ids));
  }

  /** The paths below an included one that are not below an excluded one, in ascending order. */
  public List<IdRange> spans() {
    return spans;
  }

  /** All that is selected, cut so that each partition's samples add up to about {@code bytes}. */
  public List<Partition> partitions(List<Integer> depths, List<Sample> samples, long bytes) {
    List<Partition> partitions = new ArrayList<>(List.of(ancestors()));
    if (depths.isEmpty()) {
      return partitions;
    }
    List<Sample> sorted = new ArrayList<>(samples);
    sorted.removeIf(Sample::isHidden);
    sorted.sort(Comparator.comparing(Sample::afterDepth, ID_ORDER));
    // Hashed ids come apart from the rest, since their nodes can lie anywhere in the flat file.
    cut(List.of(HASHED), depths, sorted, bytes, partitions);
    cut(withoutLargeHiddenTrees(samples), depths, sorted, bytes, partitions);
    return partitions;
  }

  /** Index content can outnumber all other documents. This way not even its keys are read. */
  private List<IdRange> withoutLargeHiddenTrees(List<Sample> samples) {
    Map<String, Integer> counts = new HashMap<>();
    for (Sample sample : samples) {
      if (sample.isHidden()) {
        String path = sample.afterDepth();
        counts.merge(path.substring(0, path.indexOf(HIDDEN) + HIDDEN.length()), 1, Integer::sum);
      }
    }
    List<String> skipped =
        counts.entrySet().stream()
            .filter(tree -> tree.getValue() > 1)
            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
            .limit(MAX_SKIPPED_TREES)
            .map(Map.Entry::getKey)
            .sorted(ID_ORDER)
            .toList();
    List<IdRange> rest = new ArrayList<>();
    for (IdRange span : spans) {
      String after = span.after();
      for (String start : skipped) {
        String end = start + LAST_CHARACTER;
        if (ID_ORDER.compare(after, start) < 0 && ID_ORDER.compare(end, span.before()) < 0) {
          rest.add(new IdRange(after, start));
          after = end;
        }
      }
      rest.add(new IdRange(after, span.before()));
    }
    return rest;
  }

  private static void cut(
      List<IdRange> spans,
      List<Integer> depths,
      List<Sample> samples,
      long limit,
      List<Partition> partitions) {
    List<IdRange> current = new ArrayList<>();
    long documents = 0;
    long bytes = 0;
    int next = 0;
    for (IdRange span : spans) {
      String after = span.after();
      for (; next < samples.size(); next++) {
        Sample sample = samples.get(next);
        // No id ends in a slash, so none is lost between two ranges that meet there.
        String boundary = sample.afterDepth() + "/";
        if (ID_ORDER.compare(boundary, span.before()) >= 0) {
          break;
        }
        if (ID_ORDER.compare(sample.afterDepth(), span.after()) > 0) {
          documents += sample.documents();
          bytes += sample.bytes();
          if (bytes >= limit && ID_ORDER.compare(boundary, after) > 0) {
            current.add(new IdRange(after, boundary));
            partitions.add(new Partition.ByRanges(depths, current, documents, bytes));
            current.clear();
            documents = 0;
            bytes = 0;
            after = boundary;
          }
        }
      }
      current.add(new IdRange(after, span.before()));
    }
    if (!current.isEmpty()) {
      partitions.add(new Partition.ByRanges(depths, current, documents, bytes));
    }
  }

  private static List<IdRange> spansOf(PathScope scope) {
    SortedSet<String> bounds = new TreeSet<>(ID_ORDER);
    for (PathFilter filter : scope.filters()) {
      Stream.concat(filter.includes().stream(), filter.excludes().stream())
          .map(Selection::prefix)
          .forEach(prefix -> bounds.addAll(List.of(prefix, withLast(prefix, "0"))));
    }
    List<IdRange> spans = new ArrayList<>();
    String start = null;
    for (String bound : bounds) {
      boolean selected = scope.filters().stream().anyMatch(filter -> selects(filter, bound));
      if (selected && start == null) {
        // A range leaves out its bounds, but "/a0", where the paths below "/a" end, can be a node.
        start = bound.endsWith("/") ? bound : withLast(bound, "/" + LAST_CHARACTER);
      } else if (!selected && start != null) {
        spans.add(new IdRange(start, bound));
        start = null;
      }
    }
    return List.copyOf(spans);
  }

  private static boolean selects(PathFilter filter, String text) {
    return filter.includes().stream().anyMatch(path -> text.startsWith(prefix(path)))
        && filter.excludes().stream().noneMatch(path -> text.startsWith(prefix(path)));
  }

  private static String withLast(String text, String replacement) {
    return text.substring(0, text.length() - 1) + replacement;
  }
}
