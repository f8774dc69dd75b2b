package org.bundlor.api.export;

import org.bundlor.api.Progress;
import org.osgi.annotation.versioning.ConsumerType;

/** Where an export gets its documents. It never writes. Any thread may call it. */
@ConsumerType
public interface DocumentSource {
  /**
   * Starts a download, which sees every write that was durable before this call.
   *
   * @param progress is told of retries, and of nothing else
   */
  Download open(Progress progress);
}
