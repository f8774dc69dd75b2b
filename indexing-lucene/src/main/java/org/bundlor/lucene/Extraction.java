package org.bundlor.lucene;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.apache.commons.io.input.UncheckedFilterInputStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.tika.exception.TikaException;
import org.apache.tika.exception.WriteLimitReachedException;
import org.apache.tika.io.TemporaryResources;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.Parser;
import org.apache.tika.sax.WriteOutContentHandler;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.index.Omissions;
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXException;

/**
 * Turns binaries into text for one job. A binary is fetched whole before it is parsed, so that a
 * fault of the blob store, which fails the job, is never mistaken for a fault of the document. Nor
 * is a lack of memory or of disk space.
 */
final class Extraction implements AutoCloseable {
  static final Duration TIME_LIMIT = Duration.ofSeconds(60);
  private static final int LARGEST_IN_MEMORY = 1 << 20;
  private static final int PROBE_BYTES = 1 << 16;

  /** Java has no exception types for these. */
  private static final Pattern EXHAUSTED =
      Pattern.compile("No space left on device|Disk quota exceeded|Too many open files");

  /** All that the text depends on, but for the content. */
  record Settings(Parser parser, String mimeType, @Nullable String encoding, int maxLength) {}

  /** The text, or why there is none. */
  record Outcome(String text, @Nullable String failure) {}

  private final Duration timeLimit;
  private final Path spool;
  private final Progress progress;
  private final OmissionLog omissions;
  private final UnparsedTypes unparsed = new UnparsedTypes();

  // A parser that ignores its interrupt keeps its thread, so the next document needs another.
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          BasicThreadFactory.builder().namingPattern("bundlor-text-%d").daemon(true).build());

  /**
   * Prepares for a job.
   *
   * @param spool an existing folder for temporary copies of binaries
   */
  Extraction(Duration timeLimit, Path spool, Progress progress) {
    this.spool = spool;
    this.progress = progress;
    omissions = new OmissionLog(progress);
    this.timeLimit = timeLimit;
  }

  OmissionLog omissions() {
    return omissions;
  }

  UnparsedTypes unparsed() {
    return unparsed;
  }

  /** Tells the user which types had no parser, and returns what else was left out. */
  Omissions report() {
    unparsed.summary().ifPresent(progress::note);
    return omissions.summary();
  }

  /**
   * Extracts the text of a binary.
   *
   * @param path names the property in messages
   * @throws BundlorException if the binary cannot be fetched, a parser's library is missing, or
   *     memory or disk space runs out
   */
  Outcome extract(Blob blob, Settings settings, String path) {
    try (TemporaryResources temporary = new TemporaryResources()) {
      temporary.setTemporaryFileDirectory(spool);
      TikaInputStream content = fetch(blob, temporary, path);
      if (content == null) {
        return new Outcome("", null);
      }
      Outcome outcome = await(threads.submit(() -> parse(content, settings)), settings, path);
      if (outcome.failure() != null) {
        // Tika swallows some failures to write a file, and then stumbles over the spent stream.
        Files.write(temporary.createTempFile(), new byte[PROBE_BYTES]);
      }
      return outcome;
    } catch (IOException e) {
      throw new BundlorException(
          ("Cannot use a temporary file for %s: %s. The old index stays. Check the free space and"
                  + " the permissions of %s and of Java's temporary folder, then run the job again.")
              .formatted(path, e, spool),
          e);
    }
  }

  static BundlorException unfetchable(String path, Exception cause) {
    return new BundlorException(
        ("Cannot fetch the binary %s: %s. The old index stays. Check that the blob store is this"
                + " repository's and can be reached, then run the job again.")
            .formatted(path, ExceptionUtils.getRootCauseMessage(cause)),
        cause);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  /**
   * A local copy that lasts as long as {@code temporary}; null for an empty binary.
   *
   * @throws IOException only for a fault of the temporary file
   */
  private static @Nullable TikaInputStream fetch(
      Blob blob, TemporaryResources temporary, String path) throws IOException {
    try (InputStream remote =
        UncheckedFilterInputStream.builder().setInputStream(blob.getNewStream()).get()) {
      long length = blob.length();
      TikaInputStream local;
      long received;
      // A temporary file would cost a small binary more than parsing it does.
      if (length <= LARGEST_IN_MEMORY) {
        byte[] bytes = remote.readAllBytes();
        local = TikaInputStream.get(new ByteArrayInputStream(bytes), temporary);
        received = bytes.length;
      } else {
        local = TikaInputStream.get(remote, temporary);
        // This copies the stream to its temporary file.
        received = local.getLength();
      }
      if (received != length) {
        throw new UncheckedIOException(
            new IOException("got %d of %d bytes".formatted(received, length)));
      }
      return length == 0 ? null : local;
    } catch (RuntimeException e) {
      throw unfetchable(path, e);
    }
  }

  private static String parse(InputStream content, Settings settings)
      throws IOException, SAXException, TikaException {
    Metadata metadata = new Metadata();
    metadata.set(Metadata.CONTENT_TYPE, settings.mimeType());
    metadata.set(Metadata.CONTENT_ENCODING, settings.encoding());
    WriteOutContentHandler text = new WriteOutContentHandler(settings.maxLength());
    try {
      settings.parser().parse(content, text, metadata, new ParseContext());
    } catch (IOException | SAXException | TikaException e) {
      if (!WriteLimitReachedException.isWriteLimitReached(e)) {
        throw e;
      }
    }
    return text.toString();
  }

  private Outcome await(Future<String> parsing, Settings settings, String path) throws IOException {
    try {
      return new Outcome(parsing.get(timeLimit.toMillis(), TimeUnit.MILLISECONDS), null);
    } catch (TimeoutException e) {
      return new Outcome("", "parsing took more than %d s".formatted(timeLimit.toSeconds()));
    } catch (ExecutionException e) {
      LinkageError missing = ExceptionUtils.throwableOfType(e, LinkageError.class);
      if (missing != null) {
        throw new BundlorException(
            ("Cannot read %s, because the parser for %s is not installed properly: %s. The old index stays. Repair Tika's class path, or turn that type off in the"
                    + " index's Tika configuration.")
                .formatted(path, settings.mimeType(), missing),
            e);
      }
      failIfTheMachineIsAtFault(e, path);
      String cause = StringUtils.normalizeSpace(ExceptionUtils.getRootCauseMessage(e));
      return new Outcome("", StringUtils.abbreviate(cause, 200));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BundlorException("Indexing was interrupted. The old index stays.", e);
    } finally {
      parsing.cancel(true);
    }
  }

  private static void failIfTheMachineIsAtFault(ExecutionException failure, String path)
      throws IOException {
    for (Throwable cause : ExceptionUtils.getThrowableList(failure)) {
      // Endless nesting in a malformed document overflows any stack.
      if (cause instanceof VirtualMachineError && !(cause instanceof StackOverflowError)) {
        throw new BundlorException(
            ("Java failed while it read %s: %s. The old index stays. Give Java more memory (-Xmx),"
                    + " or turn that media type off in the index's Tika configuration.")
                .formatted(path, cause),
            cause);
      }
      if (cause instanceof IOException io
          && (io instanceof FileSystemException
              || EXHAUSTED.matcher(String.valueOf(io.getMessage())).find())) {
        throw io;
      }
    }
  }
}
