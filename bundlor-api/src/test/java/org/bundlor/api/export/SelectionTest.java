package org.bundlor.api.export;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.bundlor.api.flatfile.PathFilter;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.format.IdRange;
import org.bundlor.format.Ids;
import org.junit.jupiter.api.Test;

class SelectionTest {
  /** Names that sort around the bounds of each other's subtrees. */
  private static final List<String> NAMES = List.of("a", "a0", "a-", "a.b", "b", "😀");

  private static final List<String> PATHS = paths();

  @Test
  void partitionsHoldEveryKeptPathOnceAndLittleElse() {
    var random = new Random(2);
    for (int round = 0; round < 300; round++) {
      PathScope scope = scope(random);
      List<Selection.Sample> samples =
          random
              .ints(30, 1, PATHS.size())
              .mapToObj(i -> new Selection.Sample(Ids.of(PATHS.get(i)), 1, 1))
              .toList();
      var selection = new Selection(scope);
      List<IdRange> ranges =
          selection.partitions(List.of(1, 2, 3), samples, 1 + random.nextInt(4)).stream()
              .flatMap(
                  p -> p instanceof Partition.ByRanges r ? r.ranges().stream() : Stream.empty())
              .toList();
      for (String path : PATHS) {
        String id = Ids.of(path);
        long inRanges = ranges.stream().filter(range -> holds(range, id)).count();
        boolean byId = selection.ancestors().ids().contains(id);
        boolean isExclude = scope.filters().stream().anyMatch(f -> f.excludes().contains(path));
        boolean right = scope.keeps(path) ? byId || inRanges == 1 : inRanges == 0 || isExclude;
        assertThat(right && inRanges <= 1).as("%s in %s", path, scope).isTrue();
      }
    }
  }

  @Test
  void aLargeHiddenTreeIsSkippedAndItsNeighboursAreNot() {
    var hidden = new Selection.Sample("3:/a/:index/x", 1, 1);
    List<Partition> partitions =
        new Selection(PathScope.ALL).partitions(List.of(2), List.of(hidden, hidden), 1);
    List<IdRange> ranges = ((Partition.ByRanges) partitions.get(2)).ranges();
    assertThat(List.of("2:/a/9", "2:/a/:index", "2:/a/;", "2:/b/c"))
        .filteredOn(id -> ranges.stream().anyMatch(range -> holds(range, id)))
        .containsExactly("2:/a/9", "2:/a/;", "2:/b/c");
  }

  @Test
  void coversAgreesWithTryingEveryPath() {
    var random = new Random(3);
    List<String> probes =
        PATHS.stream().flatMap(path -> Stream.of(path, Ids.childPath(path, "other"))).toList();
    for (int round = 0; round < 3000; round++) {
      PathScope scope = scope(random);
      PathFilter filter = scope(random).filters().get(0);
      assertThat(scope.covers(filter))
          .as("%s over %s", scope, filter)
          .isEqualTo(probes.stream().allMatch(path -> scope.keeps(path) || !filter.keeps(path)));
    }
  }

  @Test
  void findsDepthsThatSortOutOfNumericOrder() {
    var ids = new TreeSet<>(List.of("0:/", "1:/a", "1:/b", "10:/x", "12:hab/c", "2:p/r", "100:/y"));
    assertThat(
            Selection.depths(
                range ->
                    Optional.ofNullable(ids.higher(range.after())).filter(id -> holds(range, id))))
        .containsExactlyInAnyOrder(1, 2, 10, 12, 100);
  }

  private static boolean holds(IdRange range, String id) {
    return Selection.ID_ORDER.compare(range.after(), id) < 0
        && Selection.ID_ORDER.compare(id, range.before()) < 0;
  }

  private static PathScope scope(Random random) {
    return new PathScope(
        Stream.generate(() -> new PathFilter(some(random, 0), some(random, 1)))
            .limit(1 + random.nextInt(3))
            .toList());
  }

  private static List<String> some(Random random, int from) {
    return random
        .ints(random.nextInt(3), from, random.nextBoolean() ? 7 : 43)
        .mapToObj(PATHS::get)
        .toList();
  }

  /** Breadth first, down to depth 3. */
  private static List<String> paths() {
    List<String> paths = new ArrayList<>(List.of("/"));
    for (int i = 0; Ids.depth(paths.get(i)) < 3; i++) {
      for (String name : NAMES) {
        paths.add(Ids.childPath(paths.get(i), name));
      }
    }
    return paths;
  }
}
