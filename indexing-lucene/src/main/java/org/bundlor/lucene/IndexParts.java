package org.bundlor.lucene;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IORunnable;
import org.apache.jackrabbit.oak.commons.pio.Closer;
import org.apache.jackrabbit.oak.plugins.index.lucene.LuceneIndexDefinition;
import org.apache.jackrabbit.oak.plugins.index.lucene.writer.IndexWriterUtils;
import org.apache.jackrabbit.oak.plugins.index.lucene.writer.LuceneIndexWriterConfig;
import org.apache.lucene.document.Document;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.NIOFSDirectory;
import org.apache.lucene.store.NoLockFactory;
import org.bundlor.lucene.terms.TermShortcuts;

/**
 * The documents of one index, in a part for each thread that adds some. Lucene 4.7's writer lets
 * two threads take turns at one buffer, and flushes its buffers one by one, so none is shared.
 */
final class IndexParts implements Closeable {
  /**
   * What the parts of an index may take.
   *
   * @param folder an existing one for their files
   * @param bufferMiB the most memory that one of them takes
   */
  record Resources(Path folder, int threads, double bufferMiB) {}

  private record Part(Path folder, Directory directory, IndexWriter writer, TermShortcuts terms) {}

  private final LuceneIndexDefinition definition;
  private final Resources resources;
  private final Map<Thread, Part> parts = new ConcurrentHashMap<>();

  IndexParts(LuceneIndexDefinition definition, Resources resources) {
    this.definition = definition;
    this.resources = resources;
  }

  void add(Document document) throws IOException {
    Part part = parts.get(Thread.currentThread());
    if (part == null) {
      part = open();
      parts.put(Thread.currentThread(), part);
    }
    part.writer().addDocument(part.terms().fields(document.getFields()));
  }

  /** What the calling thread's part holds in memory. */
  long bufferedBytes() {
    Part part = parts.get(Thread.currentThread());
    return part == null ? 0 : part.writer().ramSizeInBytes();
  }

  /** Frees the memory of the calling thread's part, which must have some. */
  void flush() throws IOException {
    Objects.requireNonNull(parts.get(Thread.currentThread())).writer().commit();
  }

  /** Writes out the calling thread's part, after its last document. */
  void seal() throws IOException {
    Part part = parts.get(Thread.currentThread());
    if (part != null) {
      part.writer().close();
    }
  }

  /** Moves the sealed parts into an empty directory, and returns the number of documents. */
  long joinInto(Directory target) throws IOException {
    IndexWriter writer = new IndexWriter(target, config());
    try (Closeable unused = () -> abandon(writer)) {
      for (Part part : parts.values()) {
        writer.addIndexes(part.directory());
        FileUtils.deleteDirectory(part.folder().toFile());
      }
      // Otherwise the first change would merge them, by way of the blob store.
      IORunnable merging = writer::maybeMerge;
      Workers.run(resources.threads(), Collections.nCopies(resources.threads(), merging));
      long documents = writer.numDocs();
      writer.close();
      return documents;
    }
  }

  /** Oak's configuration for the definition. */
  IndexWriterConfig config() {
    return IndexWriterUtils.getIndexWriterConfig(
            definition, true, new LuceneIndexWriterConfig(resources.bufferMiB()))
        .setMergePolicy(definition.getMergePolicy().clone())
        .setMergeScheduler(new CallerMerges());
  }

  /** Abandons what is not sealed. */
  @Override
  public void close() throws IOException {
    try (Closer closer = Closer.create()) {
      for (Part part : parts.values()) {
        closer.register(part.directory());
        closer.register(() -> abandon(part.writer()));
      }
    }
  }

  private Part open() throws IOException {
    Path folder = Files.createTempDirectory(resources.folder(), "part");
    Directory directory =
        new NIOFSDirectory(folder.toFile(), NoLockFactory.getNoLockFactory()) {
          @Override
          public void sync(Collection<String> names) {
            // No part outlasts its process.
          }
        };
    TermShortcuts terms = new TermShortcuts();
    IndexWriterConfig config = config();
    config.setCodec(terms.codec(config.getCodec()));
    return new Part(folder, directory, new IndexWriter(directory, config), terms);
  }

  /** Does nothing to a writer that is closed. */
  private static void abandon(IndexWriter writer) throws IOException {
    boolean interrupted = Thread.interrupted();
    try {
      writer.rollback();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
