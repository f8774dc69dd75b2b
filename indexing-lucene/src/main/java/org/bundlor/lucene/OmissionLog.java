package org.bundlor.lucene;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.bundlor.api.Progress;
import org.bundlor.api.index.Omissions;
import org.bundlor.api.index.Omissions.Omission;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Names and collects what had to be left out of the indexes, in bounded memory. */
final class OmissionLog {
  private static final Logger LOG = LoggerFactory.getLogger(OmissionLog.class);
  private static final int NAMED = 10_000;

  private final Set<Omission> named = new LinkedHashSet<>();
  private final Progress progress;
  private long unnamed;

  OmissionLog(Progress progress) {
    this.progress = progress;
  }

  /** The same omission counts once, however many rules and indexes meet it. */
  synchronized void add(String path, String reason) {
    Omission omission = new Omission(path, reason);
    if (named.contains(omission)) {
      return;
    }
    if (named.size() < NAMED) {
      named.add(omission);
    } else {
      unnamed++;
    }
    LOG.info("{}: {}", path, reason);
    progress.note(path + ": " + reason);
  }

  synchronized Omissions summary() {
    return new Omissions(named.size() + unnamed, List.copyOf(named));
  }
}
