package org.bundlor.launcher.content;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.jackrabbit.oak.plugins.name.Namespaces;
import org.apache.jackrabbit.util.Text;

/** What JCR allows in a name. */
public final class JcrNames {
  /**
   * Jackrabbit's escaping leaves these: Oak refuses control characters, and { opens a namespace.
   */
  private static final Pattern STILL_ILLEGAL = Pattern.compile("[\\x00-\\x1f]|^\\{");

  private JcrNames() {}

  /** Whether it is a name, with or without a prefix. The prefix need not be registered. */
  public static boolean isValid(String name) {
    return Arrays.stream(name.split(":", 2)).allMatch(Namespaces::isValidLocalName);
  }

  /** The node name for a file. No two file names get the same one. */
  static String of(String fileName) {
    return STILL_ILLEGAL
        .matcher(Text.escapeIllegalJcrChars(fileName))
        .replaceAll(match -> "%%%02X".formatted((int) match.group().charAt(0)));
  }
}
