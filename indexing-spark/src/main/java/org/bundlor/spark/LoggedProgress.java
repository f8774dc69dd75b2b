package org.bundlor.spark;

import org.bundlor.api.Progress;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts notes into Spark's log. Spark itself shows how far the job is. */
final class LoggedProgress implements Progress {
  private static final Logger LOG = LoggerFactory.getLogger(LoggedProgress.class);

  @Override
  public void phase(String name, String unit, long total) {}

  @Override
  public void advance(long count) {}

  @Override
  public void note(String message) {
    LOG.warn("{}", message);
  }
}
