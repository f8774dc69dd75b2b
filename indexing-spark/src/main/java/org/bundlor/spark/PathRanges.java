package org.bundlor.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.Partitioner;
import org.bundlor.api.export.Partition;
import org.bundlor.api.flatfile.PathOrder;

/**
 * The order of paths in UTF-8, and the ranges into which Spark sorts them. The ranges start where
 * the plan's partitions do: Spark's own range partitioner would run the download twice, to sample
 * it.
 */
final class PathRanges extends Partitioner implements Comparator<byte[]> {
  private static final long serialVersionUID = 1;

  private final PathOrder order;
  private final byte[][] starts;

  PathRanges(List<Partition> plan, PathOrder order) {
    this.order = order;
    starts =
        plan.stream()
            .filter(Partition.ByRanges.class::isInstance)
            .map(partition -> ((Partition.ByRanges) partition).spans().get(0).after())
            .filter(after -> after.matches("(?s)/.+/"))
            .map(after -> after.substring(0, after.length() - 1))
            .distinct()
            .sorted(order)
            .map(path -> path.getBytes(UTF_8))
            .toArray(byte[][]::new);
  }

  @Override
  public int numPartitions() {
    return starts.length + 1;
  }

  @Override
  public int getPartition(Object path) {
    return Math.abs(Arrays.binarySearch(starts, (byte[]) path, this) + 1);
  }

  @Override
  public int compare(byte[] a, byte[] b) {
    return order.compare(a, 0, a.length, b, 0, b.length);
  }
}
