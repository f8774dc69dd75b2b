package org.bundlor.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Callable;
import org.apache.jackrabbit.oak.spi.blob.MemoryBlobStore;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.serializer.KryoSerializer;
import org.bundlor.api.BundlorException;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.mongo.MongoUri;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.bundlor.impl.checkpoint.StoredCheckpoints;
import org.bundlor.launcher.ExportOptions;
import org.bundlor.launcher.Failures;
import org.bundlor.launcher.Interruption;
import org.bundlor.mongo.MongoDocumentStore;
import org.bundlor.pipeline.flatfile.Manifest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The class that {@code spark-submit} runs. */
@Command(
    name = "spark-submit bundlor-spark.jar",
    sortOptions = false,
    description = "Writes a checkpoint's content as Oak's sorted flat file, on Spark.")
public final class SparkExportCommand implements Callable<Integer> {
  @Option(
      names = "--store",
      paramLabel = "URI",
      description = "mongodb://HOST/DATABASE, without a password.")
  @Nullable String store;

  @Option(
      names = "--store-file",
      paramLabel = "PATH",
      description = "A file that holds the connection string, and that every executor can read.")
  @Nullable String storeFile;

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Option(
      names = "--out",
      required = true,
      paramLabel = "PATH",
      description = "A new or empty folder, on a file system that all machines share.")
  String folder;

  @Mixin final ExportOptions options = new ExportOptions();

  @Option(
      names = "--partition-size",
      paramLabel = "MIB",
      description = "The documents that one task downloads. Default: ${DEFAULT-VALUE}.")
  int partitionMiB = 64;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  public static void main(String[] args) {
    int status =
        Arrays.stream(args).anyMatch(StoreAddress::holdsPassword)
            ? wrongCall(
                "An argument holds a password, and Spark shows arguments in its UI and its event"
                    + " log. Put the connection string in a file, and name that with --store-file."
                    + " If you submitted in cluster mode, change the password.")
            : new CommandLine(new SparkExportCommand())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((e, unused) -> wrongCall(Failures.describe(e)))
                .execute(args);
    // YARN wants a successful driver to return.
    if (status != ExitCode.OK) {
      System.exit(status);
    }
  }

  @Override
  public Integer call() {
    options.check();
    if ((store == null) == (storeFile == null)) {
      return wrongCall("Name the database with either --store or --store-file.");
    }
    if (partitionMiB < 1) {
      return wrongCall("--partition-size must be at least 1.");
    }
    if (store != null) {
      try {
        MongoUri unused = MongoUri.parse(store);
      } catch (BundlorException malformed) {
        // It may hold a password all the same, so Spark must not start.
        return wrongCall(Failures.describe(malformed));
      }
    }
    SparkConf settings =
        new SparkConf()
            .setIfMissing("spark.app.name", "Bundlor export")
            .setIfMissing("spark.serializer", KryoSerializer.class.getName());
    // At Ctrl-C Spark cancels the job, which must have the time to release its checkpoint.
    try (Interruption unused = Interruption.ofThisThread();
        JavaSparkContext spark = new JavaSparkContext(settings)) {
      export(spark);
      return ExitCode.OK;
    } catch (IOException | IllegalArgumentException e) {
      return failed("Cannot export to %s: %s".formatted(folder, e.getMessage()));
    } catch (BundlorException e) {
      return failed(Failures.describe(e));
    }
  }

  private void export(JavaSparkContext spark) throws IOException {
    StoreAddress address =
        storeFile == null
            ? new StoreAddress.Given(String.valueOf(store))
            : new StoreAddress.InFile(SharedPath.of(storeFile, spark.hadoopConfiguration()));
    SharedPath target = SharedPath.of(folder, spark.hadoopConfiguration());
    try (DocumentStore documents = MongoDocumentStore.open(address.uri().withSecrets());
        OutputFolder output = OutputFolder.claim(target)) {
      Manifest manifest =
          new SparkExportJob(spark, address, (long) partitionMiB << 20, output)
              .run(request(documents, output.localFolder()), new StoredCheckpoints(documents));
      PrintWriter out = new PrintWriter(System.out, false, UTF_8);
      options.print(manifest, name -> target.child(name).toString(), out);
      out.flush();
    }
  }

  private ExportRequest request(DocumentStore documents, Path localFolder) {
    try (BundlorNodeStore reader =
        BundlorNodeStore.openReadOnly(documents, new MemoryBlobStore(), StoreSettings.defaults())) {
      return options.request(reader.getRoot(), localFolder);
    }
  }

  private static int wrongCall(String message) {
    System.err.println("bundlor: " + message + " See --help.");
    return ExitCode.USAGE;
  }

  private static int failed(String message) {
    System.err.println("bundlor: " + message);
    return ExitCode.SOFTWARE;
  }
}
