package org.bundlor.it.spark;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.bundlor.testing.MongodProcess;
import org.bundlor.testing.Program;

/** Spark's processes, on loopback. Each has a folder of its own, with all that it writes. */
final class Spark implements AutoCloseable {
  private static final Path PROJECT = Path.of("../..").toAbsolutePath().normalize();

  /** These runs are short, so the optimizing compiler would only cost time. */
  private static final String JAVA_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private final Path folder;
  private final List<Process> processes = new ArrayList<>();

  Spark(Path folder) {
    this.folder = folder;
  }

  /** Returns the address of a new standalone master. */
  String startMaster() throws IOException {
    int port = MongodProcess.freePort();
    Program master = daemon("master", "master.Master").with("--port", port);
    start(master);
    // A worker that comes too early waits for up to 15 s before it tries again.
    await("Spark's master")
        .atMost(Duration.ofMinutes(2))
        .until(() -> Files.readString(master.folder().resolve("stderr")).contains("ALIVE"));
    return "spark://127.0.0.1:" + port;
  }

  /** A worker with room for one executor, which runs one task at a time. */
  Process startWorker(String name, String master) throws IOException {
    return start(
        daemon(name, "worker.Worker")
            .with("--cores", 1, "--memory", "512m", "--work-dir", folder.resolve(name), master));
  }

  /** The job up to its own arguments, with Spark's settings given as {@code KEY=VALUE}. */
  Program submit(String master, String... settings) throws IOException {
    Program submit =
        program("driver", "SparkSubmit")
            .with("--master", master, "--driver-java-options", JAVA_OPTIONS)
            .with("--executor-memory", "512m")
            .with("--conf", "spark.executor.extraJavaOptions=" + JAVA_OPTIONS);
    for (String setting : settings) {
      submit = submit.with("--conf", setting);
    }
    return submit.with(PROJECT.resolve("indexing-spark/target/bundlor-spark.jar"));
  }

  /** Starts a process that ends when this is closed. */
  Process start(Program program) throws IOException {
    Process process = program.start();
    processes.add(process);
    return process;
  }

  /** Ends a process and its executors, as the loss of their machine would. */
  static void kill(Process process) {
    List<ProcessHandle> executors = process.descendants().toList();
    process.destroyForcibly();
    executors.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  @Override
  public void close() {
    processes.forEach(Spark::kill);
  }

  private Program daemon(String name, String mainClass) throws IOException {
    return program(name, mainClass).with("--host", "127.0.0.1", "--webui-port", 0);
  }

  private Program program(String name, String mainClass) throws IOException {
    Path home = Files.createDirectories(folder.resolve(name));
    return new Program(home, List.of("env"))
        .with("SPARK_DAEMON_JAVA_OPTS=-Dspark.master.rest.enabled=false " + JAVA_OPTIONS)
        .with("SPARK_LOCAL_DIRS=" + home, "JAVA_HOME=" + System.getProperty("java.home"))
        .with(PROJECT.resolve("it/spark-home/spark-class"), "org.apache.spark.deploy." + mainClass);
  }
}
