package org.bundlor.format;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An atomic, guarded change to one document. An insert sets {@code _modCount} to 1 and an update
 * adds 1 to it, without being told. No two edits may name the same field or entry.
 *
 * <p>One thread builds a write, and does not change it after handing it on.
 */
public final class Write {
  public enum Kind {
    /** Refused if the document exists. */
    INSERT,
    /** Refused if the document is missing or a guard fails. It never creates a document. */
    UPDATE,
    /** Refused if the document is missing or a guard fails. */
    DELETE
  }

  private final Kind kind;
  private final String id;
  private final List<Edit> edits = new ArrayList<>();
  private final List<Guard> guards = new ArrayList<>();
  private @Nullable Document inserted;

  private Write(Kind kind, String id) {
    this.kind = kind;
    this.id = id;
  }

  public static Write insert(String id) {
    return new Write(Kind.INSERT, id);
  }

  /** Inserts a document of {@code nodes}, with {@code _path} if its id needs one. */
  public static Write insertNode(String id, String path) {
    return Ids.isHashed(id) ? insert(id).set(Fields.PATH, path) : insert(id);
  }

  public static Write update(String id) {
    return new Write(Kind.UPDATE, id);
  }

  /** An update that is refused unless the stored document is still the one that was seen. */
  public static Write updateUnchanged(Document seen) {
    return update(seen.id()).ifUnchanged(seen);
  }

  public static Write delete(String id) {
    return new Write(Kind.DELETE, id);
  }

  @CanIgnoreReturnValue
  public Write set(String field, @Nullable Object value) {
    if (!(value == null
        || value instanceof String
        || value instanceof Long
        || value instanceof Boolean)) {
      throw new IllegalArgumentException("Oak cannot read a " + value.getClass() + " in " + field);
    }
    return edit(new Edit.SetField(field, value));
  }

  @CanIgnoreReturnValue
  public Write unset(String field) {
    return edit(new Edit.UnsetField(field));
  }

  @CanIgnoreReturnValue
  public Write max(String field, long value) {
    return edit(new Edit.MaxField(field, value));
  }

  @CanIgnoreReturnValue
  public Write setEntry(String field, String key, @Nullable String value) {
    return edit(new Edit.SetEntry(field, key, value));
  }

  @CanIgnoreReturnValue
  public Write unsetEntry(String field, String key) {
    return edit(new Edit.UnsetEntry(field, key));
  }

  /** Takes every entry that these revisions wrote out of a node's document. */
  public void unsetChanges(Document document, Collection<Revision> revisions) {
    if (revisions.isEmpty()) {
      return;
    }
    Map<String, Map<Revision, @Nullable String>> maps = document.changes();
    for (String field : List.of(Fields.COMMIT_ROOT, Fields.REVISIONS, Fields.BRANCH_COMMITS)) {
      maps.put(field, document.entries(field));
    }
    maps.forEach(
        (field, entries) ->
            revisions.stream()
                .filter(entries::containsKey)
                .forEach(revision -> unsetEntry(field, revision.toString())));
  }

  @CanIgnoreReturnValue
  public Write guard(Guard guard) {
    guards.add(guard);
    return this;
  }

  @CanIgnoreReturnValue
  public Write ifField(String field, @Nullable Object value) {
    return guard(new Guard.FieldIs(field, value));
  }

  @CanIgnoreReturnValue
  public Write ifEntry(String field, String key, @Nullable String value) {
    return guard(new Guard.EntryIs(field, key, value));
  }

  /** A collected and recreated document counts from 1 again, so the count alone is not enough. */
  @CanIgnoreReturnValue
  public Write ifUnchanged(Document seen) {
    return ifField(Fields.MOD_COUNT, seen.get(Fields.MOD_COUNT))
        .ifField(Fields.MODIFIED, seen.get(Fields.MODIFIED));
  }

  public Kind kind() {
    return kind;
  }

  public String id() {
    return id;
  }

  public List<Edit> edits() {
    return Collections.unmodifiableList(edits);
  }

  public List<Guard> guards() {
    return Collections.unmodifiableList(guards);
  }

  /** Whether a store that holds {@code current}, or nothing, under this id applies the write. */
  public boolean accepts(@Nullable Document current) {
    if (kind == Kind.INSERT) {
      return current == null;
    }
    return current != null && guards.stream().allMatch(guard -> guard.accepts(current));
  }

  /** The document that an insert stores. It is encoded once. */
  public Document inserted() {
    if (inserted == null) {
      inserted = DocumentEditor.create(id, edits);
    }
    return inserted;
  }

  /** The document that an update makes of {@code current}. Guards are not consulted. */
  public Document applyTo(Document current) {
    return DocumentEditor.update(current, edits);
  }

  @Override
  public String toString() {
    return kind + " " + id;
  }

  @CanIgnoreReturnValue
  public Write edit(Edit edit) {
    edits.add(edit);
    inserted = null;
    return this;
  }
}
