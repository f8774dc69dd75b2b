package org.bundlor.format;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A moment in a cluster's history: at most one revision of each member. Immutable. */
public final class RevisionVector implements Iterable<Revision> {
  public static final RevisionVector EMPTY = new RevisionVector(new Revision[0]);

  /** Sorted by cluster id. */
  private final Revision[] revisions;

  private RevisionVector(Revision[] revisions) {
    this.revisions = revisions;
  }

  /** Parses revisions joined by commas. */
  public static RevisionVector parse(String text) {
    List<Revision> revisions = new ArrayList<>();
    for (String part : text.isEmpty() ? new String[0] : text.split(",", -1)) {
      revisions.add(Revision.parse(part));
    }
    return covering(revisions);
  }

  /** The least vector that covers all of these. */
  static RevisionVector covering(List<Revision> revisions) {
    if (revisions.size() <= 1) {
      return revisions.isEmpty() ? EMPTY : EMPTY.advance(revisions.get(0));
    }
    Map<Integer, Revision> newest = new TreeMap<>();
    for (Revision revision : revisions) {
      newest.merge(revision.clusterId(), revision, (a, b) -> a.isAfter(b) ? a : b);
    }
    return new RevisionVector(newest.values().toArray(new Revision[0]));
  }

  public @Nullable Revision get(int clusterId) {
    for (Revision revision : revisions) {
      if (revision.clusterId() == clusterId) {
        return revision;
      }
    }
    return null;
  }

  /** Whether the entry of the revision's member exists and is not older. */
  public boolean covers(Revision revision) {
    Revision entry = get(revision.clusterId());
    return entry != null && !revision.isAfter(entry);
  }

  public boolean covers(RevisionVector other) {
    for (Revision revision : other.revisions) {
      if (!covers(revision)) {
        return false;
      }
    }
    return true;
  }

  /** The least vector that covers both this one and the revision. */
  public RevisionVector advance(Revision revision) {
    if (covers(revision)) {
      return this;
    }
    int at = 0;
    while (at < revisions.length && revisions[at].clusterId() < revision.clusterId()) {
      at++;
    }
    boolean replaces = at < revisions.length && revisions[at].clusterId() == revision.clusterId();
    Revision[] advanced = Arrays.copyOf(revisions, revisions.length + (replaces ? 0 : 1));
    if (!replaces) {
      System.arraycopy(revisions, at, advanced, at + 1, revisions.length - at);
    }
    advanced[at] = revision;
    return new RevisionVector(advanced);
  }

  /** The least vector that covers both. */
  public RevisionVector advance(RevisionVector other) {
    RevisionVector advanced = this;
    for (Revision revision : other.revisions) {
      advanced = advanced.advance(revision);
    }
    return advanced;
  }

  /** The greatest vector that both cover. */
  public RevisionVector limit(RevisionVector other) {
    RevisionVector limited = EMPTY;
    for (Revision own : revisions) {
      Revision bound = other.get(own.clusterId());
      if (bound != null) {
        limited = limited.advance(own.isAfter(bound) ? bound : own);
      }
    }
    return limited;
  }

  /** What this vector covers up to the end of a millisecond. */
  public RevisionVector until(long epochMillis) {
    RevisionVector limited = EMPTY;
    for (Revision own : revisions) {
      Revision bound = new Revision(epochMillis, Integer.MAX_VALUE, own.clusterId());
      limited = limited.advance(own.isAfter(bound) ? bound : own);
    }
    return limited;
  }

  /** The number of members that have an entry. */
  public int size() {
    return revisions.length;
  }

  /** The time of the newest entry, or 0. */
  public long newestTimestamp() {
    return Arrays.stream(revisions).mapToLong(Revision::timestamp).max().orElse(0);
  }

  @Override
  public Iterator<Revision> iterator() {
    return Arrays.asList(revisions).iterator();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RevisionVector vector && Arrays.equals(revisions, vector.revisions);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(revisions);
  }

  @Override
  public String toString() {
    return Arrays.stream(revisions).map(Revision::toString).collect(Collectors.joining(","));
  }
}
