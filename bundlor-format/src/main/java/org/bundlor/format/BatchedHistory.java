package org.bundlor.format;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Commit roots and split documents that are fetched many at a time. A lookup that misses is noted
 * and answered with null; the caller throws that result away, and tries again after {@link
 * #fetchMissing}. It keeps its copies, so one instance serves the reads at one snapshot.
 */
public final class BatchedHistory implements History {
  private static final long MAX_CACHED_BYTES = 8 << 20;
  private static final int BYTES_PER_ENTRY = 200;

  private final Function<Collection<String>, List<Document>> fetch;
  private final Map<String, @Nullable Document> fetched = new HashMap<>();
  private final Map<Revision, String> commitValues = new HashMap<>();
  private final Set<String> missing = new HashSet<>();
  private long cachedBytes;
  private boolean missed;

  public BatchedHistory(Function<Collection<String>, List<Document>> fetch) {
    this.fetch = fetch;
  }

  @Override
  public @Nullable Document find(String id) {
    Document document = fetched.get(id);
    if (document == null && !fetched.containsKey(id)) {
      missing.add(id);
      missed = true;
    }
    return document;
  }

  @Override
  public @Nullable String recall(Revision revision) {
    return commitValues.get(revision);
  }

  @Override
  public void learn(Revision revision, String commitValue) {
    if (!missed) {
      commitValues.put(revision, commitValue);
      cachedBytes += BYTES_PER_ENTRY;
    }
  }

  /**
   * Applies a function to each item, and again to those whose lookups missed, until none does.
   *
   * @param reading may look things up here, and must have no other effect
   * @return the results, in any order
   */
  public <T, R> List<R> readAll(Collection<T> items, Function<T, R> reading) {
    List<R> results = new ArrayList<>();
    for (Collection<T> open = items; !open.isEmpty(); ) {
      List<T> again = new ArrayList<>();
      for (T item : open) {
        R result = reading.apply(item);
        if (takeMissed()) {
          again.add(item);
        } else {
          results.add(result);
        }
      }
      if (!again.isEmpty()) {
        fetchMissing();
      }
      open = again;
    }
    return results;
  }

  /** Whether a lookup has missed since {@link #takeMissed}, so that a result must not be kept. */
  public boolean hasMissed() {
    return missed;
  }

  /** Whether a lookup has missed since the last call. */
  public boolean takeMissed() {
    boolean result = missed;
    missed = false;
    return result;
  }

  public int missingCount() {
    return missing.size();
  }

  public void fetchMissing() {
    missing.forEach(id -> fetched.put(id, null));
    cachedBytes += (long) BYTES_PER_ENTRY * missing.size();
    for (Document document : fetch.apply(List.copyOf(missing))) {
      fetched.put(document.id(), document);
      cachedBytes += document.size();
    }
    missing.clear();
  }

  /** Forgets everything if the cache is full. Call it only when no document waits for a lookup. */
  public void trim() {
    if (cachedBytes > MAX_CACHED_BYTES) {
      fetched.clear();
      commitValues.clear();
      cachedBytes = 0;
    }
  }
}
