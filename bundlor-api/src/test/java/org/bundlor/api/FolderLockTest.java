package org.bundlor.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderLockTest {
  @Test
  void closingTwiceLeavesTheNextHolderAlone(@TempDir Path folder) throws IOException {
    FolderLock first = FolderLock.tryTake(folder);
    first.close();
    try (FolderLock second = FolderLock.tryTake(folder)) {
      assertThat(second).isNotNull();
      first.close();
      assertThat(FolderLock.tryTake(folder)).isNull();
    }
  }
}
