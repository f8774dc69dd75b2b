package org.bundlor.lucene;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.apache.jackrabbit.oak.plugins.memory.EmptyNodeState;
import org.apache.jackrabbit.oak.plugins.memory.StringBasedBlob;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.flatfile.FlatFileCursor;
import org.bundlor.api.flatfile.PathOrder;
import org.bundlor.api.flatfile.PathScope;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlatFileTreeTest {
  private static final PathOrder ORDER = new PathOrder(List.of());

  private int linesRead;

  @Test
  void lookingPastALargeSubtreeReadsNoneOfIt() {
    Stream<String> many = IntStream.range(0, 100_000).mapToObj("/f/big/%06d"::formatted);
    List<String> paths =
        Stream.concat(Stream.of("/", "/f", "/f/big", "/f/z", "/f/z/y", "/f2"), many)
            .sorted(ORDER)
            .toList();
    NodeState folder = node(paths, "/f", "{}", PathScope.ALL, EmptyNodeState.EMPTY_NODE);

    assertThat(folder.getChildNode("jcr:content").getChildNode("metadata").exists()).isFalse();
    assertThat(folder.getChildNode("z").hasChildNode("y")).isTrue();
    assertThat(folder.getChildNodeNames()).containsExactly("big", "z");
    assertThat(linesRead).isLessThan(20);
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void everyNodeComesOnceWithAllItsChildrenWhereverRangesEnd(long seed) {
    var random = new Random(seed);
    List<String> paths = new ArrayList<>(List.of("/"));
    Map<String, SortedSet<String>> children = new HashMap<>(Map.of("/", new TreeSet<>()));
    while (paths.size() < 3000) {
      String parent = paths.get(random.nextInt(paths.size()));
      String name =
          List.of("a", "a-", "a.", "b").get(random.nextInt(4)).repeat(random.nextInt(1, 3));
      if (children.get(parent).add(name)) {
        paths.add(PathUtils.concat(parent, name));
        children.put(PathUtils.concat(parent, name), new TreeSet<>());
      }
    }
    paths.sort(ORDER);
    Ranges ranges = new Ranges(new ListCursor(paths, "{}"), done -> {});
    FlatFileTree tree = tree(paths, "{}", PathScope.ALL, EmptyNodeState.EMPTY_NODE);

    List<String> visited = new ArrayList<>();
    for (Range range = ranges.take(); range != null; range = ranges.take()) {
      List<NodeState> nodes = tree.nodesOf(range);
      for (int line = 0; line < range.size(); line++) {
        SortedSet<String> expected = children.get(range.path(line));
        assertThat(nodes.get(line).getChildNodeNames()).containsExactlyElementsOf(expected);
        assertThat(nodes.get(line).hasChildNode("a")).isEqualTo(expected.contains("a"));
        visited.add(range.path(line));
      }
    }
    assertThat(visited).isEqualTo(paths);
  }

  @Test
  void lowWaterMarkWaitsForTheHindmostRange() {
    List<String> paths = IntStream.range(0, 1000).mapToObj("/%04d"::formatted).toList();
    List<Long> marks = new ArrayList<>();
    Ranges ranges = new Ranges(new ListCursor(paths, "{}"), marks::add);
    List<Range> taken = Stream.generate(ranges::take).limit(3).toList();

    ranges.finish(taken.get(1));
    assertThat(marks).isEmpty();
    ranges.finish(taken.get(0));
    assertThat(marks).containsExactly(taken.get(2).start());
  }

  @Test
  void rangeOfLargeNodesIsBoundedByBytes() {
    String json = "{\"p\":\"" + "x".repeat(10 << 20) + "\"}";
    Ranges ranges = new Ranges(new ListCursor(List.of("/", "/a", "/b"), json), done -> {});

    assertThat(Stream.generate(ranges::take).takeWhile(Objects::nonNull).map(Range::lines))
        .containsExactly(1, 1, 1);
  }

  @Test
  void excludedChildComesFromTheRepository() {
    NodeBuilder repository = EmptyNodeState.EMPTY_NODE.builder();
    repository.child("f").child("out").setProperty("p", "v");
    PathScope scope = PathScope.of(List.of(), List.of("/f/out", "/f/absent"));
    NodeState folder =
        node(List.of("/", "/f", "/f/in"), "/f", "{}", scope, repository.getNodeState());

    assertThat(folder.getChildNodeNames()).containsExactly("in", "out");
    assertThat(folder.getChildNode("out").getString("p")).isEqualTo("v");
  }

  @Test
  void textThatLooksLikeATypeIsNotTakenForOne() {
    String json =
        """
        {"a":"{\\"jcr:mixinTypes\\":[]}","b":["x","jcr:mixinTypes"],",\\"jcr:primaryType":"no",\
        "jcr:primaryType":"nam:nt:file"}""";
    NodeState node = node(List.of("/"), "/", json, PathScope.ALL, EmptyNodeState.EMPTY_NODE);

    assertThat(node.getName("jcr:primaryType")).isEqualTo("nt:file");
    assertThat(node.getProperty("jcr:mixinTypes")).isNull();
    assertThat(node.getPropertyCount()).isEqualTo(4);
  }

  private NodeState node(
      List<String> paths, String path, String json, PathScope scope, NodeState repository) {
    FlatFileCursor cursor = new ListCursor(paths, json);
    cursor.seek(path);
    Range range = new Ranges(cursor, done -> {}).take();
    linesRead = 0;
    return tree(paths, json, scope, repository).nodesOf(range).get(0);
  }

  private FlatFileTree tree(
      List<String> paths, String json, PathScope scope, NodeState repository) {
    return new FlatFileTree(new ListCursor(paths, json), scope, repository, StringBasedBlob::new);
  }

  private final class ListCursor implements FlatFileCursor {
    private final List<String> paths;
    private final String json;
    private int next;

    ListCursor(List<String> paths, String json) {
      this.paths = paths;
      this.json = json;
    }

    @Override
    public boolean next() {
      linesRead++;
      return next++ < paths.size();
    }

    @Override
    public void seek(String from) {
      int found = Collections.binarySearch(paths, from, ORDER);
      next = found < 0 ? -found - 1 : found;
    }

    @Override
    public void seekPast(String path) {
      seek(path + "/\uFFFF");
    }

    @Override
    public String path() {
      return paths.get(next - 1);
    }

    @Override
    public String json() {
      return json;
    }

    @Override
    public long position() {
      return next - 1L;
    }

    @Override
    public void close() {}
  }
}
