package org.bundlor.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bundlor.it.Member;
import org.bundlor.it.soak.WriterProcess.Job;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The disk under the embedded store fills up under load. {@code BUNDLOR_SOAK_DISK} may name a small
 * file system to fill; without one, a limit on the file's size makes the same writes fail.
 */
@Tag("mongo")
class FullDiskSoakTest {
  private static final String SMALL_DISK = System.getenv("BUNDLOR_SOAK_DISK");

  @TempDir Path temporary;

  @Test
  void fullDisk() throws Exception {
    var soak = new Soak(SMALL_DISK == null ? "file size limit" : "full disk");
    Path disk = SMALL_DISK == null ? temporary : Path.of(SMALL_DISK);
    Path ballast = disk.resolve("ballast");
    List<Ledger> ledgers = new ArrayList<>();
    for (int round = 0; round < Soak.size(2, 20); round++) {
      Path directory = disk.resolve("store" + round / 5);
      if (round % 5 == 0) {
        ledgers.clear();
        Member.open(Member.Kind.BUNDLOR, directory.toString()).close();
      }
      long room = Soak.RANDOM.nextLong(300_000, 600_000);
      String limit = "unlimited";
      if (SMALL_DISK == null) {
        limit = Long.toString((Files.size(directory.resolve("documents.mv")) + room) / 512);
      } else {
        Files.write(ballast, new byte[(int) (Files.getFileStore(disk).getUsableSpace() - room)]);
      }

      var ledger = new Ledger("run" + round);
      try (var writer = new WriterProcess(Job.of(directory.toString(), ledger, 4), ledger, limit)) {
        writer.await("a failed commit", () -> !ledger.failures().isEmpty());
        if (round % 2 == 0) {
          writer.stop();
        }
      }
      assertThat(ledger.failures().get(0))
          .contains(directory.getFileName().toString())
          .containsAnyOf("No space left on device", "File too large");

      Files.deleteIfExists(ballast);
      soak.verify(directory.toString(), ledger);
      ledgers.add(ledger);
      Aftermath.verify(directory.toString(), ledgers);
    }
    soak.report();
  }
}
