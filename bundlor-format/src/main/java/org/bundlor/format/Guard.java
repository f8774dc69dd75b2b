package org.bundlor.format;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A condition on a stored document. As in MongoDB, null matches a missing field too. */
public sealed interface Guard {
  boolean accepts(Document document);

  record FieldIs(String field, @Nullable Object value) implements Guard {
    @Override
    public boolean accepts(Document document) {
      return Objects.equals(document.get(field), value);
    }
  }

  record FieldIsNot(String field, @Nullable Object value) implements Guard {
    @Override
    public boolean accepts(Document document) {
      return !Objects.equals(document.get(field), value);
    }
  }

  /** The field holds a number that is {@code value} or higher. */
  record FieldAtLeast(String field, long value) implements Guard {
    @Override
    public boolean accepts(Document document) {
      return document.get(field) instanceof Long number && number >= value;
    }
  }

  /** The field holds a number below {@code value}. */
  record FieldBelow(String field, long value) implements Guard {
    @Override
    public boolean accepts(Document document) {
      return document.get(field) instanceof Long number && number < value;
    }
  }

  /** The map's entry holds {@code value}; with null, there is no such entry. */
  record EntryIs(String field, String key, @Nullable String value) implements Guard {
    @Override
    public boolean accepts(Document document) {
      return Objects.equals(document.entry(field, key), value);
    }
  }
}
