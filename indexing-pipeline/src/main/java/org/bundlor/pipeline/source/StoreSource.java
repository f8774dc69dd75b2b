package org.bundlor.pipeline.source;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.export.DocumentSource;
import org.bundlor.api.export.Download;
import org.bundlor.api.export.IdSampler;
import org.bundlor.api.export.Partition;
import org.bundlor.api.export.Plan;
import org.bundlor.api.export.Selection;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.IdRange;

/** Reads an export's documents through a {@link DocumentStore}, by ranges of ids. */
public final class StoreSource implements DocumentSource {
  private final DocumentStore store;

  /** The store stays the caller's to close. */
  public StoreSource(DocumentStore store) {
    this.store = store;
  }

  @Override
  public Download open(Progress progress) {
    return new StoreDownload();
  }

  private final class StoreDownload implements Download {
    @Override
    public List<Partition> plan(PathScope scope, Plan plan, long partitionBytes) {
      if (plan != Plan.ID) {
        throw new BundlorException(
            "The plan by _modified needs the MongoDB downloader. Export %s with the plan by _id."
                .formatted(store.location()));
      }
      List<Integer> depths =
          Selection.depths(
              range -> query(Table.NODES, range, 1).stream().findAny().map(Document::id));
      return new Selection(scope).partitions(depths, samples(partitionBytes), partitionBytes);
    }

    private List<Selection.Sample> samples(long partitionBytes) {
      List<Selection.Sample> samples = new ArrayList<>();
      if (store instanceof IdSampler sampler) {
        int stride = Selection.sampleStride(partitionBytes);
        for (String id : sampler.sampleNodeIds(stride)) {
          Document document = store.find(Table.NODES, id);
          if (document != null) {
            samples.add(new Selection.Sample(id, stride, (long) stride * document.size()));
          }
        }
      }
      return samples;
    }

    @Override
    public Scan scan(Partition partition, PathScope scope) {
      return new StoreScan(store, partition);
    }

    @Override
    public List<Document> find(Table table, Collection<String> ids) {
      return store.find(table, ids);
    }

    @Override
    public List<Document> query(Table table, IdRange range, int limit) {
      return store.query(table, range, limit);
    }

    @Override
    public void close() {}
  }
}
