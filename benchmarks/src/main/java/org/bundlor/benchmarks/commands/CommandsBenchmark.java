package org.bundlor.benchmarks.commands;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.commons.io.file.PathUtils;
import org.bundlor.benchmarks.Cost;
import org.bundlor.testing.Assets;

/**
 * Takes a new repository through every command, once for each store and number of files, and prints
 * a table in Markdown. Arguments: {@code SERVER_URI PROJECT WORK [FILES...]}.
 */
public final class CommandsBenchmark {
  private static final List<String> SIZES = List.of("100", "10000");
  private static final int PER_FOLDER = 100;

  private final Path program;
  private final Path work;
  private final Map<String, List<String>> rows = new LinkedHashMap<>();

  private CommandsBenchmark(Path project, Path work) {
    this.program = project.resolve("bundlor");
    this.work = work;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> sizes = args.length > 3 ? List.of(args).subList(3, args.length) : SIZES;
    Path work = Files.createTempDirectory(Files.createDirectories(Path.of(args[2])), "commands");
    try (MongoClient server = MongoClients.create(args[0])) {
      var benchmark = new CommandsBenchmark(Path.of(args[1]), work);
      var heading = new StringBuilder("| Seconds (CPU) |");
      benchmark.time("demo", "unused", "demo");
      for (String size : sizes) {
        Path files = generate(work.resolve("files-" + size), Integer.parseInt(size));
        String name = work.getFileName() + "-" + size;
        benchmark.timeAll(work.resolve(name).toString(), files);
        try {
          benchmark.timeAll(args[0] + "/" + name, files);
        } finally {
          server.getDatabase(name).drop();
        }
        heading.append(" %s files, embedded | %s files, MongoDB |".formatted(size, size));
      }
      System.out.println(heading + "\n|---|" + "---|---|".repeat(sizes.size()));
      benchmark.rows.forEach(
          (row, cells) -> System.out.printf("| %s | %s |%n", row, String.join(" | ", cells)));
    } finally {
      PathUtils.deleteDirectory(work);
    }
  }

  /** Text files of up to about 10 KB, so that some are inlined in their ids and some are not. */
  private static Path generate(Path root, int count) throws IOException {
    var random = new SplittableRandom(1);
    for (int i = 0; i < count; i++) {
      Path folder = Files.createDirectories(root.resolve("folder-" + i / PER_FOLDER));
      String text = "number" + i + " " + Assets.words(random, random.nextInt(50, 1500));
      Files.writeString(folder.resolve(i + ".txt"), text);
    }
    return root;
  }

  private void timeAll(String store, Path files) throws IOException, InterruptedException {
    time("import", store, "import", files.toString(), "--to", "/files");
    time("import (unchanged)", store, "import", files.toString(), "--to", "/files");
    time("export", store, "export", "--out", Files.createTempDirectory(work, "").toString());
    time("reindex", store, "reindex", "--no-text-cache");
    time("query", store, "query", "SELECT * FROM [nt:file] WHERE CONTAINS(*, 'number7')");
    time("inspect", store, "inspect", "/files/folder-0/0.txt");
    for (String command : List.of("check", "rules", "advise")) {
      time(command, store, command);
    }
    timeStart(store);
    // With the rule off, there is work for rebundle and then for gc.
    time("rules disable", store, "rules", "disable", "nt:file");
    time("rebundle", store, "rebundle", "/files");
    time("gc", store, "gc", "--older-than", "0");
    time("gc --binaries", store, "gc", "--older-than", "0", "--binaries");
    time("checkpoint create", store, "checkpoint", "create");
  }

  private void time(String row, String store, String... arguments)
      throws IOException, InterruptedException {
    Cost cost = Cost.of(command(store, arguments), work.resolve("process.log"));
    add(row, cost.seconds(), cost.processorSeconds());
  }

  /** Until it says that it is running. */
  private void timeStart(String store) throws IOException, InterruptedException {
    Path log = work.resolve("process.log");
    long start = System.nanoTime();
    Process server = command(store, "start", "--port", "0").redirectError(log.toFile()).start();
    try (BufferedReader out = server.inputReader()) {
      if (out.readLine() == null) {
        throw new IOException("start failed:\n" + Files.readString(log));
      }
      double processorSeconds = server.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
      add("start", (System.nanoTime() - start) / 1e9, processorSeconds);
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  private ProcessBuilder command(String store, String... arguments) {
    var process = new ProcessBuilder(program.toString()).directory(work.toFile());
    process.command().addAll(List.of(arguments));
    process.environment().put("BUNDLOR_STORE", store);
    return process;
  }

  private void add(String row, double seconds, double processorSeconds) {
    String cell = String.format(Locale.ROOT, "%.1f (%.1f)", seconds, processorSeconds);
    System.err.println(row + ": " + cell);
    rows.computeIfAbsent(row, unused -> new ArrayList<>()).add(cell);
  }
}
