package org.bundlor.api.prefetch;

import java.util.Map;
import org.apache.jackrabbit.oak.api.PropertyState;
import org.osgi.annotation.versioning.ConsumerType;

/** Says which binaries one index reads. It is called from the prefetcher's threads. */
@ConsumerType
public interface BinaryDemand {
  /** The path of the index's definition. */
  String indexPath();

  /**
   * Whether the index may read the binaries of a node. A wrong answer costs time, never content.
   */
  boolean covers(String path, Map<String, PropertyState> properties);
}
