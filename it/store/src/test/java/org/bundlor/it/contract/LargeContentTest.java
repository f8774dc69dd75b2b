package org.bundlor.it.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Size and age, scaled down. {@code -Dsize.full} runs them at the size that the docs state. */
class LargeContentTest {
  private static final boolean FULL = Boolean.getBoolean("size.full");

  @TempDir Path directory;

  @Test
  void onTheEmbeddedStore() throws Exception {
    run(directory.resolve("store").toString());
  }

  @Test
  @Tag("mongo")
  void onMongo() throws Exception {
    run("mongo");
  }

  private void run(String backend) throws Exception {
    Path log = directory.resolve("log");
    Process process =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                FULL ? "-Xmx512m" : "-Xmx160m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                LargeContent.class.getName(),
                backend,
                FULL ? "2000000" : "200000",
                FULL ? "100000" : "1000")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(process.waitFor()).as(() -> read(log)).isZero();
    } finally {
      process.destroyForcibly();
    }
    if (FULL) {
      System.out.println(read(log));
    }
  }

  private static String read(Path log) {
    return contentOf(log.toFile());
  }
}
