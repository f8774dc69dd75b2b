package org.bundlor.launcher;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code 0}, {@code 90s}, {@code 1d12h} and the like, and ISO 8601's {@code PT24H}. */
final class DurationConverter implements ITypeConverter<Duration> {
  private static final Pattern SHORT = Pattern.compile("(\\d+D)?((?:\\d+[HMS]){0,3})");

  @Override
  public Duration convert(String typed) {
    String text = typed.replaceAll("\\s", "").toUpperCase(Locale.ROOT);
    Matcher parts = SHORT.matcher(text.equals("0") ? "0S" : text);
    if (parts.matches()) {
      String time = parts.group(2).isEmpty() ? "" : "T" + parts.group(2);
      text = "P" + Objects.requireNonNullElse(parts.group(1), "") + time;
    }
    try {
      Duration duration = Duration.parse(text);
      if (duration.isNegative()) {
        throw new TypeConversionException("'" + typed + "' is negative");
      }
      return duration;
    } catch (DateTimeParseException e) {
      throw new TypeConversionException(
          "'" + typed + "' is no duration; give a whole number and s, m, h or d, such as 24h");
    }
  }
}
