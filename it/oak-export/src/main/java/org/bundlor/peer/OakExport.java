package org.bundlor.peer;

import com.mongodb.MongoClientURI;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.jackrabbit.oak.index.indexer.document.flatfile.LZ4Compression;
import org.apache.jackrabbit.oak.index.indexer.document.flatfile.pipelined.PipelinedStrategy;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeState;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.plugins.document.mongo.MongoDocumentNodeStoreBuilder;
import org.apache.jackrabbit.oak.plugins.document.mongo.MongoDocumentStore;
import org.apache.jackrabbit.oak.plugins.index.IndexingReporter;
import org.apache.jackrabbit.oak.spi.filter.PathFilter;
import org.apache.jackrabbit.oak.stats.StatisticsProvider;

/**
 * Runs Oak's pipelined export at its fastest correct settings, with as little around it as can be.
 * Arguments: {@code URI CHECKPOINT DIRECTORY PREFERRED INCLUDES EXCLUDES}, the last three as lists
 * with commas.
 */
public final class OakExport {
  private static final String SETTING = "oak.indexer.pipelined.";

  private OakExport() {}

  public static void main(String[] args) {
    try {
      export(args);
    } catch (IOException | RuntimeException e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  private static void export(String[] args) throws IOException {
    List<String> includes = list(args[4]);
    List<String> excludes = list(args[5]);
    PathFilter filter = new PathFilter(includes.isEmpty() ? List.of("/") : includes, excludes);
    System.setProperty(SETTING + "retryOnConnectionErrors", "false");
    System.setProperty(SETTING + "workingMemoryMB", "512");
    System.setProperty(SETTING + "mongoRegexPathFiltering", String.valueOf(!includes.isEmpty()));

    var uri = new MongoClientURI(args[0]);
    var builder = MongoDocumentNodeStoreBuilder.newMongoDocumentNodeStoreBuilder();
    builder.setReadOnlyMode();
    builder.setMongoDB(args[0], uri.getDatabase(), 16);
    DocumentNodeStore store = builder.build();
    var directory = new File(args[2]);
    directory.mkdirs();
    var strategy =
        new PipelinedStrategy(
            uri,
            (MongoDocumentStore) builder.getDocumentStore(),
            store,
            ((DocumentNodeState) store.retrieve(args[1])).getRootRevision(),
            Set.copyOf(list(args[3])),
            store.getBlobStore(),
            directory,
            new LZ4Compression(),
            path -> filter.filter(path) != PathFilter.Result.EXCLUDE,
            List.of(filter),
            args[1],
            StatisticsProvider.NOOP,
            IndexingReporter.NOOP);
    strategy.createSortedStoreFile();
    strategy.createMetadataFile();
  }

  private static List<String> list(String joined) {
    return Arrays.stream(joined.split(",", -1)).filter(item -> !item.isEmpty()).toList();
  }
}
