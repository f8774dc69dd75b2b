package org.bundlor.lucene;

import org.apache.jackrabbit.oak.plugins.index.IndexCommitCallback;
import org.apache.jackrabbit.oak.plugins.index.IndexingContext;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;

/** Describes, to Oak's index code, an update that no lane runs and no commit surrounds. */
record OutOfBand(String path, boolean isReindexing) implements IndexingContext {
  @Override
  public String getIndexPath() {
    return path;
  }

  @Override
  public CommitInfo getCommitInfo() {
    return CommitInfo.EMPTY;
  }

  @Override
  public boolean isAsync() {
    return true;
  }

  @Override
  public void indexUpdateFailed(Exception e) {
    // The editor throws it as well.
  }

  @Override
  public void registerIndexCommitCallback(IndexCommitCallback callback) {
    // Only Oak's local index copies and its active blob deletion listen, and neither is in use.
  }
}
