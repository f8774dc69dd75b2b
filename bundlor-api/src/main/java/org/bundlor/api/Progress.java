package org.bundlor.api;

import org.osgi.annotation.versioning.ConsumerType;

/** Where a long job reports how far it is. Any thread may call it, and often, so keep it cheap. */
@ConsumerType
public interface Progress {
  long UNKNOWN = -1;

  Progress NONE =
      new Progress() {
        @Override
        public void phase(String name, String unit, long total) {}

        @Override
        public void advance(long count) {}

        @Override
        public void note(String message) {}
      };

  /**
   * Ends the current phase and starts the next.
   *
   * @param unit what is counted, in the plural
   * @param total an estimate, or {@link #UNKNOWN}
   */
  void phase(String name, String unit, long total);

  void advance(long count);

  /** Something that the user should know, such as a retry. */
  void note(String message);
}
