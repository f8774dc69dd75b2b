package org.bundlor.download;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.client.MongoCursor;
import com.mongodb.client.model.Aggregates;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.bson.conversions.Bson;
import org.bundlor.api.BundlorException;
import org.bundlor.api.export.Partition;
import org.bundlor.api.export.Plan;
import org.bundlor.api.export.Selection;
import org.bundlor.api.export.Selection.Sample;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.api.store.Table;
import org.bundlor.format.Fields;
import org.bundlor.format.IdRange;

/** Divides one export into partitions, from a sample that costs a small part of the download. */
final class Planner {
  private static final int MAX_SAMPLES = 100_000;

  /** A scope is sampled at random only if it has this many documents for each sample. */
  private static final int DOCUMENTS_PER_SAMPLE = 10;

  private static final long ASSUMED_DOCUMENT_BYTES = 1000;

  /** A document's size and id. Of a hidden node, the server sends only where it is hidden. */
  private static final Bson SIZES =
      BsonDocument.parse(
          """
          {$project: {size: {$bsonSize: '$$ROOT'}, _id: {$let: {
            vars: {hidden: {$regexFind: {input: '$_id', regex: '^.*?/:', options: 's'}}},
            in: {$ifNull: ['$$hidden.match', '$_id']}}}}}
          """);

  private final Reads reads;
  private final PathScope scope;
  private final Selection selection;
  private final long partitionBytes;

  Planner(Reads reads, PathScope scope, long partitionBytes) {
    this.reads = reads;
    this.scope = scope;
    this.selection = new Selection(scope);
    this.partitionBytes = partitionBytes;
  }

  List<Partition> plan(Plan plan) {
    List<Integer> depths = Selection.depths(this::firstId);
    List<Partition> byId = selection.partitions(depths, samples(depths), partitionBytes);
    if (plan == Plan.ID) {
      return byId;
    }
    requireModifiedIndex();
    return List.of(
        selection.ancestors(),
        new Partition.ByModified(
            0,
            byId.stream().mapToLong(Partition::estimatedDocuments).sum(),
            byId.stream().mapToLong(Partition::estimatedBytes).sum()));
  }

  private Optional<String> firstId(IdRange range) {
    return Optional.ofNullable(
            reads.read(
                Table.NODES,
                nodes ->
                    nodes
                        .find(Queries.range(range))
                        .sort(Queries.ID)
                        .projection(Queries.ID)
                        .first()))
        .map(Planner::id);
  }

  private List<Sample> samples(List<Integer> depths) {
    long count = reads.read(Table.NODES, nodes -> nodes.collection().estimatedDocumentCount());
    long stride = Math.max(Selection.sampleStride(partitionBytes), count / MAX_SAMPLES);
    int size = (int) (count / stride);
    List<IdRange> ranges = new Partition.ByRanges(depths, selection.spans(), 0, 0).ranges();
    if (size == 0 || ranges.isEmpty()) {
      return List.of();
    }
    if (scope.equals(PathScope.ALL)) {
      return randomSamples(size, stride);
    }
    // A random sample fetches documents from everywhere: too many, beside those of a small scope.
    return indexSamples(ranges, size * DOCUMENTS_PER_SAMPLE, stride)
        .orElseGet(() -> randomSamples(size, stride));
  }

  private List<Sample> randomSamples(int size, long stride) {
    List<Bson> stages = List.of(Aggregates.sample(size), SIZES);
    return reads.read(
        Table.NODES,
        nodes ->
            nodes
                .collection()
                .aggregate(nodes.session(), stages)
                .maxTime(nodes.millis(), MILLISECONDS)
                .batchSize(size + 1)
                .map(d -> new Sample(id(d), stride, stride * d.getNumber("size").longValue()))
                .into(new ArrayList<>()));
  }

  /** Every so many ids of the ranges, from the index alone; empty if they reach the limit. */
  private Optional<List<Sample>> indexSamples(List<IdRange> ranges, int limit, long stride) {
    return reads.read(
        Table.NODES,
        nodes -> {
          List<Sample> samples = new ArrayList<>();
          int seen = 0;
          try (MongoCursor<RawBsonDocument> ids =
              nodes
                  .find(Queries.ranges(ranges, scope))
                  .hint(Queries.ID)
                  .projection(Queries.ID)
                  .limit(limit)
                  .batchSize(Math.min(limit, MAX_SAMPLES))
                  .cursor()) {
            while (ids.hasNext()) {
              RawBsonDocument next = ids.next();
              if (++seen % stride == 0) {
                samples.add(new Sample(id(next), stride, stride * ASSUMED_DOCUMENT_BYTES));
              }
            }
          }
          return seen < limit ? Optional.of(samples) : Optional.empty();
        });
  }

  private void requireModifiedIndex() {
    List<RawBsonDocument> indexes =
        reads.read(
            Table.NODES,
            nodes -> nodes.collection().listIndexes(RawBsonDocument.class).into(new ArrayList<>()));
    List<String> wanted = List.copyOf(Queries.MODIFIED_INDEX.keySet());
    if (indexes.stream()
        .noneMatch(i -> wanted.equals(List.copyOf(i.getDocument("key").keySet())))) {
      throw new BundlorException(
          "The collection nodes has no index on _modified and _id. Export with the plan by _id.");
    }
  }

  private static String id(RawBsonDocument document) {
    return document.getString(Fields.ID).getValue();
  }
}
