package org.bundlor.api.store;

import java.time.Instant;
import java.util.Map;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;

/** A named state of the repository, which garbage collection keeps readable until it expires. */
public record Checkpoint(
    String name, RevisionVector revisions, Instant expires, Map<String, String> properties) {
  public Checkpoint {
    properties = Map.copyOf(properties);
  }

  /** The name is a revision, which tells the time. */
  public Instant created() {
    return Instant.ofEpochMilli(Revision.parse(name).timestamp());
  }
}
