package org.bundlor.impl.state;

/** Which names survive the trip into a BSON key or id. */
public final class Names {
  private Names() {}

  /** UTF-8 turns half a surrogate pair into a question mark, which would name another node. */
  public static boolean isStorable(String name) {
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (Character.isSurrogate(c)
          && (++i == name.length() || !Character.isSurrogatePair(c, name.charAt(i)))) {
        return false;
      }
    }
    return true;
  }
}
