package org.apache.jackrabbit.oak.commons.collections;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Set;

/** Stands in for Oak's class, which has lost {@code toSet} since the oak-it that is run. */
public final class CollectionUtils {
  private CollectionUtils() {}

  public static <T> Set<T> toSet(Iterable<T> elements) {
    return SetUtils.toSet(elements);
  }

  public static <T> Set<T> toSet(T[] elements) {
    return SetUtils.toSet(elements);
  }

  /** Oak's own classes call this: the initial size of a hash table for so many entries. */
  static int ensureCapacity(int entries) {
    return 2 * entries;
  }

  /** Oak's own classes call this too. */
  static <T> Collection<T> toCollection(Iterable<? extends T> elements) {
    Collection<T> all = new ArrayList<>();
    elements.forEach(all::add);
    return all;
  }
}
