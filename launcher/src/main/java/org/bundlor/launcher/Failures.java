package org.bundlor.launcher;

import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.bundlor.api.BundlorException;
import org.bundlor.format.FormatException;
import picocli.CommandLine.ParameterException;

/** Puts a failure into one line for the user. */
public final class Failures {
  private Failures() {}

  public static String describe(Throwable failure) {
    // A message may quote an argument, and an argument may be a connection string.
    return reason(failure)
        .replaceAll("://(?!\\[USER:PASSWORD]).*@", "://***@")
        .replaceAll("(?i)(password=|token:)[^&,'\\s]+", "$1***")
        .replaceAll("\\s*\\R\\s*", " ");
  }

  private static String reason(Throwable failure) {
    List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
    for (Throwable cause : chain) {
      if (cause instanceof OutOfMemoryError) {
        return "Out of memory. Give Java a larger heap, as with JAVA_OPTS=-Xmx4g.";
      }
      // JCR and Oak wrap what the store throws.
      if (cause instanceof BundlorException || cause instanceof ParameterException) {
        return String.valueOf(cause.getMessage());
      }
      if (cause instanceof FormatException) {
        return cause.getMessage() + ". The store is damaged: 'check' lists where.";
      }
    }
    Throwable shown = failure instanceof UncheckedIOException ? chain.get(1) : failure;
    if (shown instanceof NoSuchFileException missing) {
      return missing.getFile() + " does not exist.";
    }
    if (shown instanceof AccessDeniedException denied) {
      return "Permission denied for " + denied.getFile() + ".";
    }
    if (shown instanceof FileAlreadyExistsException taken) {
      return taken.getFile() + " is in the way. Move it, or choose another place.";
    }
    return shown instanceof RuntimeException
        ? shown + " (--verbose shows where)"
        : Objects.requireNonNullElse(shown.getMessage(), shown.toString());
  }
}
