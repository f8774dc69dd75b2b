package org.bundlor.api.export;

import java.util.List;
import org.bundlor.format.Document;
import org.bundlor.format.IdRange;
import org.osgi.annotation.versioning.ConsumerType;

/** What a document store without a downloader can offer, to be exported in parallel. */
@ConsumerType
public interface BulkStore {
  /** Every {@code stride}th document of {@code nodes}, found without reading those between. */
  List<Selection.Sample> sampleNodes(int stride);

  /**
   * The first documents of a range of {@code nodes}, up to the one that passes {@code maxBytes}.
   */
  List<Document> readNodes(IdRange range, int maxBytes);
}
