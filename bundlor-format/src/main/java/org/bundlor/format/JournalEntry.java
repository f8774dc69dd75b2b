package org.bundlor.format;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A document of {@code journal}. A trunk entry names what one member changed since its previous
 * entry. A branch entry, whose id starts with {@code b}, counts only once a trunk entry links to
 * it.
 */
public record JournalEntry(Document document) {
  private static final String CHANGES = "_c";
  private static final String OAK_SUMMARY = "_cs";

  /** Bundlor's own field, which Oak ignores. */
  private static final String COMPLETE = "_allNodes";

  private static final String MERGED = "_bc";
  private static final String INVALIDATED = "_inv";

  /** The document of {@code settings}, and its field, that say how far back the journal reaches. */
  public static final String TAIL_ID = "journalGC";

  public static final String TAIL_FIELD = "tailTimestamp";

  public static final IdRange BRANCH_IDS = new IdRange("b", "c");

  public static String id(Revision revision) {
    HexFormat hex = HexFormat.of();
    return revision.clusterId()
        + "-"
        + hex.toHexDigits(revision.timestamp())
        + "-"
        + hex.toHexDigits(revision.counter());
  }

  public static String branchId(Revision revision) {
    return "b" + id(revision);
  }

  /** All trunk entries of a member that come after one of its revisions. */
  public static IdRange after(Revision revision) {
    return new IdRange(id(revision), revision.clusterId() + ".");
  }

  /**
   * A new trunk entry.
   *
   * @param merged ids of branch entries whose paths count as changed
   * @param properties what the application stores in it, by name
   */
  public static Write trunk(
      Revision revision, ChangeTree changes, List<String> merged, Map<String, String> properties) {
    Write entry = entry(id(revision), revision, changes).set(COMPLETE, "true");
    if (!merged.isEmpty()) {
      entry.set(MERGED, String.join(",", merged));
    }
    properties.forEach((name, text) -> entry.set(Keys.escape(name), text));
    return entry;
  }

  public static Write branch(Revision revision, ChangeTree changes) {
    return entry(branchId(revision), revision, changes);
  }

  public boolean isOnBranch() {
    return document.id().startsWith("b");
  }

  /** The revision that the id stands for. */
  public Revision revision() {
    String id = document.id().substring(isOnBranch() ? 1 : 0);
    String[] parts = id.split("-", 3);
    try {
      Revision revision =
          new Revision(
              Long.parseLong(parts[1], 16),
              Integer.parseInt(parts[2], 16),
              Integer.parseInt(parts[0]));
      if (id(revision).equals(id)) {
        return revision;
      }
    } catch (NumberFormatException | IndexOutOfBoundsException quotesTheWholeText) {
      // Refused below.
    }
    throw document.malformed("Its id is not that of a journal entry");
  }

  /** Adds this entry's own paths, but not those of the entries that it links to. */
  public void addChangesTo(ChangeTree tree) {
    String json = document.string(CHANGES);
    try {
      if (json != null) {
        tree.addJson(json);
      }
    } catch (FormatException e) {
      throw document.malformed(e.getMessage());
    }
  }

  /** The length of the text that holds this entry's own paths. */
  public int changesLength() {
    String json = document.string(CHANGES);
    return json == null ? 0 : json.length();
  }

  /** What the application has stored in a trunk entry under that name. */
  public @Nullable String property(String name) {
    return document.string(Keys.escape(name));
  }

  /**
   * Whether a trunk entry names changed bundled nodes too. The one that Oak writes when it recovers
   * a member names only documents, and has no summary.
   */
  public boolean namesBundledNodes() {
    return document.has(OAK_SUMMARY) || document.has(COMPLETE);
  }

  public List<String> merged() {
    return ids(MERGED);
  }

  /** Ids of branch entries whose documents were rewritten with the same content. */
  public List<String> invalidated() {
    return ids(INVALIDATED);
  }

  private List<String> ids(String field) {
    String ids = document.string(field);
    return ids == null
        ? List.of()
        : Arrays.stream(ids.split(",")).filter(id -> !id.isEmpty()).toList();
  }

  private static Write entry(String id, Revision revision, ChangeTree changes) {
    return Write.insert(id)
        .set(CHANGES, changes.toJson())
        .set(Fields.MODIFIED, revision.timestamp());
  }
}
