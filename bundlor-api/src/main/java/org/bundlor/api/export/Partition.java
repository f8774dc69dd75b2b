package org.bundlor.api.export;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.bundlor.format.IdRange;

/** A part of an export that can be downloaded, transformed and sorted alone, and repeated. */
public sealed interface Partition extends Serializable {
  /** About how many bytes of BSON it holds. */
  long estimatedBytes();

  /** About how many documents it holds. */
  long estimatedDocuments();

  /** Those documents of a list that exist. */
  record ByIds(List<String> ids) implements Partition {
    public ByIds {
      ids = List.copyOf(ids);
    }

    @Override
    public long estimatedBytes() {
      return 0;
    }

    @Override
    public long estimatedDocuments() {
      return ids.size();
    }
  }

  /**
   * The same spans of paths at every depth. It holds whole subtrees but for its two ends, so its
   * nodes are nearly one unbroken stretch of the flat file.
   *
   * @param spans ranges of what follows the colon in an id
   */
  record ByRanges(
      List<Integer> depths, List<IdRange> spans, long estimatedDocuments, long estimatedBytes)
      implements Partition {
    public ByRanges {
      depths = List.copyOf(depths);
      spans = List.copyOf(spans);
    }

    /** Each span at each depth. */
    public List<IdRange> ranges() {
      List<IdRange> ranges = new ArrayList<>();
      for (int depth : depths) {
        for (IdRange span : spans) {
          ranges.add(new IdRange(depth + ":" + span.after(), depth + ":" + span.before()));
        }
      }
      return ranges;
    }
  }

  /** The documents whose {@code _modified} is {@code from} or later, also during the scan. */
  record ByModified(long from, long estimatedDocuments, long estimatedBytes) implements Partition {}
}
