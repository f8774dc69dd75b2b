package org.bundlor.it.export;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.apache.jackrabbit.oak.commons.json.JsopBuilder;
import org.apache.jackrabbit.oak.json.BlobSerializer;
import org.apache.jackrabbit.oak.json.JsonSerializer;
import org.apache.jackrabbit.oak.spi.filter.PathFilter;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.testing.FlatFiles;

/** The lines that a tree should give, from a walk of it and Oak's own serializer and filter. */
record Expected(List<String> lines) {
  private static final BlobSerializer BLOB_IDS =
      new BlobSerializer() {
        @Override
        public String serialize(Blob blob) {
          return blob.getContentIdentity();
        }
      };

  static Expected of(NodeState root) {
    return of(root, path -> true);
  }

  static Expected of(NodeState root, List<String> includes, List<String> excludes) {
    var filter = new PathFilter(includes, excludes);
    return of(root, path -> filter.filter(path) != PathFilter.Result.EXCLUDE);
  }

  static Expected of(NodeState root, Predicate<String> keep) {
    List<String> lines = new ArrayList<>();
    walk("/", root, keep, lines);
    return new Expected(lines);
  }

  void assertIn(Path directory) {
    FlatFiles.assertSame(lines.iterator(), FlatFiles.lines(Exports.file(directory)).iterator());
  }

  private static void walk(String path, NodeState node, Predicate<String> keep, List<String> to) {
    if (!keep.test(path)) {
      return;
    }
    var json = new JsopBuilder().object();
    for (PropertyState property : node.getProperties()) {
      if (!property.getName().equals(":childOrder")) {
        json.key(property.getName());
        new JsonSerializer(json, BLOB_IDS).serialize(property);
      }
    }
    to.add(path + "|" + json.endObject());
    List<String> names = new ArrayList<>();
    node.getChildNodeNames().forEach(names::add);
    names.removeIf(name -> name.startsWith(":"));
    names.sort(
        Comparator.comparing((String name) -> !Exports.PREFERRED.contains(name))
            .thenComparing(Comparator.naturalOrder()));
    names.forEach(name -> walk(PathUtils.concat(path, name), node.getChildNode(name), keep, to));
  }
}
