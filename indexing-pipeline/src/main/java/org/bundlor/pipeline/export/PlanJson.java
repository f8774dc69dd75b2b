package org.bundlor.pipeline.export;

import java.util.List;
import java.util.Map;
import org.bundlor.api.export.Partition;
import org.bundlor.format.IdRange;
import org.bundlor.pipeline.flatfile.Json;

/** A plan's partitions as JSON. */
final class PlanJson {
  private PlanJson() {}

  static Map<String, Object> write(List<Partition> plan) {
    return Json.object("partitions", plan.stream().map(PlanJson::writePartition).toList());
  }

  static List<Partition> read(Json json) {
    return json.objects("partitions").stream().map(PlanJson::readPartition).toList();
  }

  private static Map<String, Object> writePartition(Partition partition) {
    Map<String, Object> json =
        Json.object(
            "documents", partition.estimatedDocuments(), "bytes", partition.estimatedBytes());
    if (partition instanceof Partition.ByIds byIds) {
      json.putAll(Json.object("by", "ids", "ids", byIds.ids()));
    } else if (partition instanceof Partition.ByRanges byRanges) {
      List<Map<String, Object>> spans =
          byRanges.spans().stream()
              .map(span -> Json.object("after", span.after(), "before", span.before()))
              .toList();
      json.putAll(Json.object("by", "ranges", "depths", byRanges.depths(), "spans", spans));
    } else if (partition instanceof Partition.ByModified byModified) {
      json.putAll(Json.object("by", "modified", "from", byModified.from()));
    }
    return json;
  }

  private static Partition readPartition(Json json) {
    long documents = json.number("documents");
    long bytes = json.number("bytes");
    return switch (json.string("by")) {
      case "ids" -> new Partition.ByIds(json.strings("ids"));
      case "ranges" ->
          new Partition.ByRanges(
              json.strings("depths").stream().map(Integer::valueOf).toList(),
              json.objects("spans").stream()
                  .map(span -> new IdRange(span.string("after"), span.string("before")))
                  .toList(),
              documents,
              bytes);
      case "modified" -> new Partition.ByModified(json.number("from"), documents, bytes);
      default -> throw new IllegalArgumentException("Unknown kind of partition");
    };
  }
}
