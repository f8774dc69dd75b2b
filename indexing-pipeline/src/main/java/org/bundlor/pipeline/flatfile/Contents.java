package org.bundlor.pipeline.flatfile;

import java.io.Serializable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.bundlor.api.flatfile.Compression;
import org.bundlor.api.flatfile.PathFilter;
import org.bundlor.api.flatfile.PathOrder;
import org.bundlor.api.flatfile.PathScope;

/**
 * Everything that decides the bytes of an export.
 *
 * @param repository the revision that created the root, which tells repositories apart
 * @param revisions the checkpoint's revision vector, as Oak spells it
 */
public record Contents(
    String repository,
    String checkpoint,
    String revisions,
    PathScope scope,
    Set<String> preferredNames,
    Compression compression)
    implements Serializable {

  public Contents {
    preferredNames = Collections.unmodifiableSet(new TreeSet<>(preferredNames));
  }

  public PathOrder order() {
    return new PathOrder(preferredNames);
  }

  public static Contents from(Json json) {
    List<PathFilter> filters =
        json.objects("filters").stream()
            .map(filter -> new PathFilter(filter.strings("includes"), filter.strings("excludes")))
            .toList();
    return new Contents(
        json.string("repository"),
        json.string("checkpoint"),
        json.string("revisions"),
        new PathScope(filters),
        Set.copyOf(json.strings("preferredNames")),
        Compression.valueOf(json.string("compression")));
  }

  public Map<String, Object> toJson() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("repository", repository);
    json.put("checkpoint", checkpoint);
    json.put("revisions", revisions);
    json.put(
        "filters",
        scope.filters().stream()
            .map(
                filter -> Json.object("includes", filter.includes(), "excludes", filter.excludes()))
            .toList());
    json.put("preferredNames", preferredNames);
    json.put("compression", compression.name());
    return json;
  }
}
