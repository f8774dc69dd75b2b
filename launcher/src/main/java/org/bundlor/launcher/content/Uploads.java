package org.bundlor.launcher.content;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.jcr.Binary;
import javax.jcr.RepositoryException;
import javax.jcr.ValueFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.tika.Tika;
import org.apache.tika.mime.MimeTypes;
import org.apache.tika.parser.EmptyParser;

/**
 * Stores the content of several files at once, since each waits for a disk or a server. The results
 * are handed over in order, on the caller's thread. Oak's value factory writes straight to the blob
 * store, so no other thread touches the session.
 */
final class Uploads implements AutoCloseable {
  private static final int THREADS = 16;

  /** Enough that the threads go on while the caller saves. */
  private static final int MAX_FILES = 256;

  /** A blob store may copy each file to local disk first. A larger file goes alone. */
  private static final long MAX_BYTES = 256L << 20;

  record Content(String mimeType, Binary data) {}

  interface Receiver {
    void accept(Content content) throws RepositoryException;
  }

  private record Upload(Path name, long size, Future<Content> content, Receiver receiver) {}

  private final ValueFactory values;
  private final Tika tika = new Tika(MimeTypes.getDefaultMimeTypes(), EmptyParser.INSTANCE);
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final Queue<Upload> pending = new ArrayDeque<>();
  private long pendingBytes;

  Uploads(ValueFactory values) {
    this.values = values;
  }

  /**
   * Starts on a file, once enough earlier ones have been handed over.
   *
   * @param name what the file is imported as, which differs for a link
   */
  void add(Path name, Path file, long size, Receiver receiver) throws IOException {
    while (pending.size() == MAX_FILES || (!pending.isEmpty() && pendingBytes + size > MAX_BYTES)) {
      handOverOldest();
    }
    pending.add(new Upload(name, size, threads.submit(() -> store(name, file)), receiver));
    pendingBytes += size;
  }

  void finish() throws IOException {
    while (!pending.isEmpty()) {
      handOverOldest();
    }
  }

  /** Waits for those that have begun, so that none leaves a part behind in a closed blob store. */
  @Override
  public void close() {
    threads.shutdownNow();
    try {
      threads.awaitTermination(1, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Content store(Path name, Path file) throws IOException, RepositoryException {
    try (InputStream bytes = new BufferedInputStream(Files.newInputStream(file))) {
      String mimeType = tika.detect(bytes, name.getFileName().toString());
      return new Content(mimeType, values.createBinary(bytes));
    }
  }

  private void handOverOldest() throws IOException {
    Upload upload = pending.remove();
    pendingBytes -= upload.size;
    try {
      upload.receiver.accept(upload.content.get());
    } catch (RepositoryException e) {
      throw FileImporter.stopped(upload.name, e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RepositoryException refused) {
        throw FileImporter.stopped(upload.name, refused);
      }
      throw ExceptionUtils.<RuntimeException>asRuntimeException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The import was interrupted at " + upload.name);
    }
  }
}
