package org.bundlor.pipeline.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.bundlor.api.Progress;
import org.junit.jupiter.api.Test;

class LimitsTest {
  private static final long SECOND = 1_000_000_000;
  private static final long MIB = 1 << 20;

  @Test
  void theThrottleAddsUpWhatAllThreadsReceiveAndSavesNoIdleTime() {
    var throttle = new Throttle(1000);
    long now = System.nanoTime();
    assertThat(throttle.charge(500, now)).isEqualTo(SECOND / 2);
    assertThat(throttle.charge(1500, now)).isEqualTo(2 * SECOND);
    assertThat(throttle.charge(1000, now + 60 * SECOND)).isEqualTo(SECOND);
  }

  @Test
  void aHopelessDiskIsRefusedBeforeTheDownload() {
    assertThatThrownBy(
            () -> new DiskGuard(() -> MIB, 2000 * MIB).checkBeforeDownload(Progress.NONE))
        .hasMessage("its disk has 1024 KiB of free space, and at least 20 MiB are needed");
  }

  @Test
  void aDiskThatTheFirstPartitionsShowToBeTooSmallIsRefusedThen() throws IOException {
    var tooSmall = new DiskGuard(() -> 100 * MIB, 1000 * MIB);
    tooSmall.checkBeforeDownload(Progress.NONE);
    tooSmall.finished(30 * MIB, 9 * MIB);
    assertThatThrownBy(() -> tooSmall.finished(30 * MIB, 9 * MIB)).hasMessageContaining("100 MiB");

    new DiskGuard(() -> 600 * MIB, 1000 * MIB).finished(60 * MIB, 18 * MIB);
  }
}
