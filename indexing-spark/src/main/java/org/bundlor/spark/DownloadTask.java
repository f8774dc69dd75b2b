package org.bundlor.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.function.PairFlatMapFunction;
import org.apache.spark.util.LongAccumulator;
import org.apache.spark.util.TaskCompletionListener;
import org.bundlor.api.export.Download;
import org.bundlor.api.export.Partition;
import org.bundlor.api.store.Table;
import org.bundlor.download.MongoDownloader;
import org.bundlor.pipeline.export.Basis;
import org.bundlor.pipeline.transform.Transformer;
import scala.Tuple2;

/**
 * Turns a serialized partition into pairs of a path and its line, holding one batch at a time. It
 * only reads, and at a checkpoint, so every attempt gives the same lines.
 */
record DownloadTask(
    StoreAddress store, Basis basis, SharedPath workFolder, LongAccumulator documents)
    implements PairFlatMapFunction<byte[], byte[], byte[]> {

  @Override
  public Iterator<Tuple2<byte[], byte[]>> call(byte[] serialized) throws IOException {
    OutputFolder.requireVisible(workFolder);
    Partition partition = SerializationUtils.deserialize(serialized);
    Download download = new MongoDownloader(store.uri()).open(new LoggedProgress());
    Download.Scan scan = download.scan(partition, basis.contents().scope());
    TaskCompletionListener closing =
        task -> {
          try (download) {
            scan.close();
          }
        };
    TaskContext.get().addTaskCompletionListener(closing);
    Transformer transformer =
        basis.transformer((ids, bytes) -> download.findWithin(Table.NODES, ids, bytes));
    return Stream.generate(scan::next)
        .takeWhile(Objects::nonNull)
        .flatMap(batch -> lines(batch, transformer).stream())
        .iterator();
  }

  private List<Tuple2<byte[], byte[]>> lines(Download.Batch batch, Transformer transformer) {
    if (TaskContext.get().isInterrupted()) {
      throw new TaskKilledException();
    }
    documents.add(batch.documents().size());
    List<Tuple2<byte[], byte[]>> lines = new ArrayList<>();
    try {
      transformer.transform(
          batch.documents(),
          (section, line) -> {
            byte[] text = new byte[line.length()];
            lines.add(new Tuple2<>(section.path(line.copyTo(text, 0)).getBytes(UTF_8), text));
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return lines;
  }
}
