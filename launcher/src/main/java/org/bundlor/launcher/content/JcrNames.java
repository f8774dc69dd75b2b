package org.bundlor.launcher.content;

import java.util.regex.Pattern;
import org.apache.jackrabbit.util.Text;

/** Turns file names into node names, so that no two files of a folder get the same one. */
final class JcrNames {
  /**
   * Jackrabbit's escaping leaves these: Oak refuses control characters, and { opens a namespace.
   */
  private static final Pattern STILL_ILLEGAL = Pattern.compile("[\\x00-\\x1f]|^\\{");

  private JcrNames() {}

  static String of(String fileName) {
    return STILL_ILLEGAL
        .matcher(Text.escapeIllegalJcrChars(fileName))
        .replaceAll(match -> "%%%02X".formatted((int) match.group().charAt(0)));
  }
}
