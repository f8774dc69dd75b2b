package org.bundlor.format;

import org.jspecify.annotations.Nullable;

/** One change to a document, with the meaning of MongoDB's update operator of the same name. */
public sealed interface Edit {
  String field();

  /** Sets a field to a {@code String}, {@code Long}, {@code Boolean} or null. */
  record SetField(String field, @Nullable Object value) implements Edit {}

  record UnsetField(String field) implements Edit {}

  /** Sets a field unless it holds a higher number. */
  record MaxField(String field, long value) implements Edit {}

  /** Sets one entry of a map, creating the map if need be. A null value is stored as null. */
  record SetEntry(String field, String key, @Nullable String value) implements Edit {}

  /** Removes one entry of a map, if both exist. An emptied map stays. */
  record UnsetEntry(String field, String key) implements Edit {}
}
