package org.bundlor.lucene;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.IOUtils;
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
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXException;

/**
 * Turns binaries into text for one job. A binary is fetched whole before it is parsed, so that a
 * fault of the blob store, which fails the job, is never mistaken for a fault of the document.
 */
final class Extraction implements AutoCloseable {
  static final Duration TIME_LIMIT = Duration.ofSeconds(60);
  private static final int LARGEST_IN_MEMORY = 1 << 20;

  /** All that the text depends on, but for the content. */
  record Settings(Parser parser, String mimeType, @Nullable String encoding, int maxLength) {}

  /** The text, or why there is none. */
  record Outcome(String text, @Nullable String failure) {}

  private final Duration timeLimit;
  private final OmissionLog omissions;

  // A parser that ignores its interrupt keeps its thread, so the next document needs another.
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          BasicThreadFactory.builder().namingPattern("bundlor-text-%d").daemon(true).build());

  Extraction(Duration timeLimit, Progress progress) {
    omissions = new OmissionLog(progress);
    this.timeLimit = timeLimit;
  }

  OmissionLog omissions() {
    return omissions;
  }

  /**
   * Extracts the text of a binary.
   *
   * @param path names the property in messages
   * @throws BundlorException if the binary cannot be fetched, or a parser's library is missing
   */
  Outcome extract(Blob blob, Settings settings, String path) {
    try (TikaInputStream content = fetch(blob, path)) {
      if (content.getLength() == 0) {
        return new Outcome("", null);
      }
      return await(threads.submit(() -> parse(content, settings)), settings, path);
    } catch (IOException e) {
      throw new BundlorException("Cannot remove a temporary file for %s: %s".formatted(path, e), e);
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

  private static TikaInputStream fetch(Blob blob, String path) {
    TemporaryResources temporary = new TemporaryResources();
    try (InputStream remote = blob.getNewStream()) {
      long length = blob.length();
      // A temporary file would cost a small binary more than parsing it does.
      TikaInputStream local =
          length <= LARGEST_IN_MEMORY
              ? TikaInputStream.get(remote.readAllBytes())
              : TikaInputStream.get(remote, temporary);
      // This copies a stream to its temporary file.
      if (local.getLength() != length) {
        throw new IOException("got %d of %d bytes".formatted(local.getLength(), length));
      }
      return local;
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(temporary);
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

  private Outcome await(Future<String> parsing, Settings settings, String path) {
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
      String cause = StringUtils.normalizeSpace(ExceptionUtils.getRootCauseMessage(e));
      return new Outcome("", StringUtils.abbreviate(cause, 200));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BundlorException("Indexing was interrupted. The old index stays.", e);
    } finally {
      parsing.cancel(true);
    }
  }
}
