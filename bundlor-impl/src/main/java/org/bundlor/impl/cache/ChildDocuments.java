package org.bundlor.impl.cache;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.bundlor.format.Ids;
import org.jspecify.annotations.Nullable;

/** Finds the documents of a node's children in as few round trips as it can foresee. */
public final class ChildDocuments {
  /** A parent that has missed this often is listed, so that further new names cost nothing. */
  private static final int ABSENCES_BEFORE_LISTING = 2;

  private final DocumentCache documents;
  private final Listings listings;
  private final Walks walks;
  private final Outliers outliers;

  /** By parent, how many of the names that were asked for it lacked. */
  private final Map<String, Integer> absences = recentPaths();

  /** The paths with too many documents below them to fetch unasked. */
  private final Set<String> crowded = Collections.newSetFromMap(recentPaths());

  public ChildDocuments(DocumentCache documents, Listings listings) {
    this.documents = documents;
    this.listings = listings;
    walks = new Walks(documents, listings);
    outliers = new Outliers(documents, listings);
  }

  /**
   * The documents directly below a node, in the order of their ids.
   *
   * @param owner the path of the node whose document holds the parent
   */
  public Iterator<Copy> of(String parent, String owner) {
    Iterator<Copy> children = listings.cached(parent);
    if (children == null && readAhead(parent, owner)) {
      children = listings.cached(parent);
    }
    return children == null ? listings.query(parent) : children;
  }

  /** The copy for a child that is not cached; null if it is known to have no document. */
  public @Nullable Copy fetch(String parent, String owner, String path, String id, int depth) {
    if (!listings.has(parent) && !parent.equals(owner)) {
      readAhead(parent, owner);
    }
    if (listings.lacks(parent, id)) {
      return null;
    }
    Copy copy = documents.peek(id);
    copy = copy == null ? outliers.withDocument(path, id, depth) : copy;
    if (copy.document() == null) {
      noteAbsence(parent);
    }
    return copy;
  }

  /** Notes that somebody goes through the children of a folder, in the order of their ids. */
  public void goesThrough(String folder) {
    walks.goesThrough(folder);
  }

  private boolean readAhead(String parent, String owner) {
    if (Ids.hasHashedChildren(parent)) {
      return false;
    }
    if (walks.readAhead(parent)) {
      return true;
    }
    if (parent.equals(owner)) {
      return false;
    }
    String top = Ids.ancestor(parent, Ids.depth(owner) + 1);
    boolean listed = !crowded.contains(top) && outliers.below(top, parent);
    if (!listed) {
      crowded.add(top);
    }
    return listed;
  }

  private void noteAbsence(String parent) {
    if (crowded.contains(parent)
        || Ids.hasHashedChildren(parent)
        || absences.merge(parent, 1, Integer::sum) < ABSENCES_BEFORE_LISTING) {
      return;
    }
    absences.remove(parent);
    if (!listings.cacheIfShort(parent)) {
      crowded.add(parent);
    }
  }

  private static <V> Map<String, V> recentPaths() {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumSize(4096)
        .expireAfterWrite(Duration.ofMinutes(10))
        .<String, V>build()
        .asMap();
  }
}
