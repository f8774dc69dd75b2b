package org.bundlor.impl.journal;

import java.util.Map;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.bundlor.format.JournalEntry;

/**
 * Carries what commit hooks have noted in some commits to the observers of the other members. One
 * instance gathers either the commits of one journal entry, or the entries of one move of the head.
 * No method throws.
 */
public interface JournalProperties {
  /** Carries nothing, and needs no class of Oak's document store. */
  JournalProperties NONE = new JournalProperties() {};

  default void addCommit(CommitInfo commit) {}

  /** What the journal entry stores of the added commits, by name. */
  default Map<String, String> serialized() {
    return Map.of();
  }

  default void addEntry(JournalEntry entry) {}

  /** What observers are told of the added entries, as {@link CommitInfo#getInfo}. */
  default Map<String, Object> info() {
    return Map.of();
  }
}
