package org.bundlor.it.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import org.bundlor.it.Member;
import org.bundlor.it.Member.Kind;
import org.bundlor.it.Stores;

/** A cluster member in a small JVM of its own, committing a {@link Load} until it is ended. */
final class WriterProcess implements AutoCloseable {
  /**
   * What the process does.
   *
   * @param pace the least time from one commit of a lane to its next
   */
  record Job(Kind kind, String location, String run, int lanes, Duration pace, Duration lease) {
    static Job of(String location, Ledger ledger, int lanes) {
      return new Job(
          Kind.BUNDLOR, location, ledger.run(), lanes, Duration.ZERO, Member.SETTINGS.lease());
    }

    Job by(Kind other) {
      return new Job(other, location, run, lanes, pace, lease);
    }

    Job withPace(Duration other) {
      return new Job(kind, location, run, lanes, other, lease);
    }

    Job withLease(Duration other) {
      return new Job(kind, location, run, lanes, pace, other);
    }

    List<String> arguments() {
      return List.of(kind.name(), location, run, "" + lanes, pace.toString(), lease.toString());
    }

    static Job parse(String[] arguments) {
      return new Job(
          Kind.valueOf(arguments[0]),
          arguments[1],
          arguments[2],
          Integer.parseInt(arguments[3]),
          Duration.parse(arguments[4]),
          Duration.parse(arguments[5]));
    }
  }

  private final Process process;
  private final Ledger ledger;
  private final Thread listener = new Thread(this::listen);
  private final Queue<String> said = new ConcurrentLinkedQueue<>();

  WriterProcess(Job job, Ledger ledger) {
    this(job, ledger, "unlimited");
  }

  /** Starts it with a limit on the size of any file, in the shell's blocks of 512 bytes. */
  WriterProcess(Job job, Ledger ledger, String fileSizeLimit) {
    this.ledger = ledger;
    var command =
        new ArrayList<>(List.of("sh", "-c", "ulimit -f $0 && exec \"$@\"", fileSizeLimit));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx192m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-XX:-UsePerfData", "-cp", System.getProperty("java.class.path")));
    command.add(WriterMain.class.getName());
    command.addAll(job.arguments());
    try {
      // In another directory than the test, so that no member takes it for its own former self.
      Path elsewhere = Path.of(System.getProperty("java.io.tmpdir"));
      process =
          new ProcessBuilder(command)
              .directory(elsewhere.toFile())
              .redirectErrorStream(true)
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    listener.start();
  }

  /** Waits until it has joined, and returns its cluster id. */
  int awaitReady() {
    return Integer.parseInt(awaitLine("ready"));
  }

  /** Waits until the run has that many more acknowledged commits. */
  void awaitCommits(int more) {
    int target = ledger.acknowledged() + more;
    await(more + " more commits", () -> ledger.acknowledged() >= target);
  }

  /** Waits for a line that starts with a word, and returns the rest of it. */
  String awaitLine(String word) {
    await(word, () -> said.stream().anyMatch(line -> line.startsWith(word + " ")));
    String line = said.stream().filter(l -> l.startsWith(word + " ")).findFirst().orElseThrow();
    said.remove(line);
    return line.substring(word.length() + 1);
  }

  /** Sends {@code heap} or {@code huge}, and returns the answer. */
  String ask(String command) throws IOException {
    process.getOutputStream().write((command + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    return awaitLine(command);
  }

  Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  void signal(String name) throws IOException, InterruptedException {
    String kill = "kill -%s %d".formatted(name, process.pid());
    assertThat(new ProcessBuilder("sh", "-c", kill).start().waitFor()).isZero();
  }

  /** Lets it finish its commits and leave the cluster. */
  void stop() throws IOException, InterruptedException {
    process.getOutputStream().close();
    assertThat(process.waitFor(Stores.PATIENCE.toMillis(), MILLISECONDS)).as("%s", said).isTrue();
    listener.join();
  }

  /** Ends it as {@code kill -9} does. Through the handle, which leaves its output readable. */
  void kill() throws InterruptedException {
    process.toHandle().destroyForcibly();
    process.waitFor();
    listener.join();
  }

  @Override
  public void close() throws InterruptedException {
    kill();
  }

  void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + Stores.PATIENCE.toNanos();
    for (boolean hopeless = false; !condition.getAsBoolean(); ) {
      if (hopeless) {
        List<String> failures = ledger.failures().stream().limit(5).toList();
        throw new AssertionError("Waited in vain for %s: %s %s".formatted(what, said, failures));
      }
      try {
        listener.join(5);
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
      hopeless = !listener.isAlive() || System.nanoTime() > deadline;
    }
  }

  private void listen() {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      lines.lines().forEach(this::hear);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void hear(String line) {
    if (line.matches("[-+?] \\S+ \\d+ .*")) {
      ledger.note(line);
    } else {
      said.add(line);
    }
  }
}
