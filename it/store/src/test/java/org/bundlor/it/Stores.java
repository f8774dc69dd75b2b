package org.bundlor.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.bundlor.api.Progress;
import org.bundlor.impl.check.CheckReport;
import org.bundlor.impl.check.StoreCheck;

/** What tests ask of a store of either implementation. */
public final class Stores {
  /** How long a test waits for something that must happen. Generous, for loaded machines. */
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  private Stores() {}

  /** Fails if the consistency check finds a fault. */
  public static void assertSound(String location) {
    try (Storage storage = Storage.open(location)) {
      CheckReport report = new StoreCheck(storage.documents(), storage.blobs()).run(Progress.NONE);
      assertThat(report.faults()).isEmpty();
      assertThat(report.nodes()).isPositive();
    }
  }
}
