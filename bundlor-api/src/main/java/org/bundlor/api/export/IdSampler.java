package org.bundlor.api.export;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** A document store that can tell how its ids are spread, so that it is exported in parallel. */
@ConsumerType
public interface IdSampler {
  /** Every {@code stride}th id of {@code nodes}, found without reading the documents between. */
  List<String> sampleNodeIds(int stride);
}
