package org.bundlor.impl.check;

import java.util.List;

/**
 * What a check has read and found.
 *
 * @param binaries references to binaries that were looked up, inlined ones too
 * @param faults the first {@link #MAX_LISTED} of {@code faultCount}
 */
public record CheckReport(
    long documents, long nodes, long binaries, long faultCount, List<Fault> faults) {
  public static final int MAX_LISTED = 1000;

  public CheckReport {
    faults = List.copyOf(faults);
  }

  public boolean isSound() {
    return faultCount == 0;
  }
}
