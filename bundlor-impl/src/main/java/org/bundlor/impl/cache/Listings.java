package org.bundlor.impl.cache;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.jackrabbit.oak.commons.collections.AbstractIterator;
import org.bundlor.format.Document;
import org.bundlor.format.IdRange;
import org.bundlor.format.Ids;
import org.jspecify.annotations.Nullable;

/**
 * Lists the child documents of a path, a page at a time. The ids under a small folder are cached,
 * under the same rules as documents; they include those of deleted and uncommitted nodes.
 */
public final class Listings {
  static final int FIRST_PAGE = 128;

  private static final int MAX_CACHED_IDS = 2000;
  private static final int MAX_PAGE = 8192;
  private static final int MAX_PAGE_BYTES = 8 << 20;

  /** The order in which the store lists children: UTF-8 bytes sort like code points. */
  public static final Comparator<String> ID_ORDER =
      (a, b) -> {
        int at = 0;
        while (at < a.length() && at < b.length() && a.charAt(at) == b.charAt(at)) {
          at++;
        }
        return at < a.length() && at < b.length()
            ? Integer.compare(a.codePointAt(at), b.codePointAt(at))
            : Integer.compare(a.length(), b.length());
      };

  private final DocumentCache documents;
  private final StampedCache<String[]> ids;
  private final long pageBytes;

  /** A page is at most a quarter of {@code maxBytes}, so that several fit the document cache. */
  public Listings(DocumentCache documents, long maxBytes) {
    this.documents = documents;
    ids = new StampedCache<>(maxBytes, all -> all.length == 0 ? 0 : all.length * weight(all));
    pageBytes = Math.min(MAX_PAGE_BYTES, maxBytes / 4);
  }

  /** The documents directly below a path, in the order of their ids; null if it is not cached. */
  @Nullable Iterator<Copy> cached(String parent) {
    String[] known = ids.get(parent);
    return known == null ? null : new Lookup(known);
  }

  /** The documents directly below a path, in the order of their ids, from the store. */
  Iterator<Copy> query(String parent) {
    return new Query(parent);
  }

  /** Fetches the first page below a path, and tells whether that was all. */
  boolean cacheIfShort(String parent) {
    Query query = new Query(parent);
    query.fetch();
    return query.ranges.isEmpty();
  }

  /** Whether a cached listing proves that there is no such document. */
  boolean lacks(String parent, String id) {
    String[] known = ids.get(parent);
    return known != null && Arrays.binarySearch(known, id, ID_ORDER) < 0;
  }

  boolean has(String parent) {
    return ids.get(parent) != null;
  }

  boolean wasUsed(String parent) {
    return ids.wasUsed(parent);
  }

  long ticket() {
    return ids.ticket();
  }

  /** Caches the ids of all documents below a path, which were fetched after the ticket. */
  void offer(String parent, List<String> all, long ticket) {
    // Ids from two ranges are not in one order.
    if (all.size() <= MAX_CACHED_IDS && !Ids.hasHashedChildren(parent)) {
      ids.offer(parent, all.toArray(String[]::new), ticket);
    }
  }

  /** Notes documents that this member has created. */
  public void added(String parent, Collection<String> added) {
    ids.change(parent, known -> known == null ? null : merged(known, added));
  }

  public void invalidate(String parent) {
    ids.invalidate(parent);
  }

  public void invalidateAll() {
    ids.invalidateAll();
  }

  public CacheStatistics statistics() {
    return ids.statistics("Listings");
  }

  /** Pages grow while a caller keeps reading, as far as the size of the documents allows. */
  int nextPageSize(int size, List<Copy> page) {
    long bytes = 1;
    for (Copy copy : page) {
      Document document = copy.document();
      bytes += document == null ? 0 : document.size();
    }
    long fitting = pageBytes * page.size() / bytes;
    return (int) Math.max(8, Math.min(fitting, Math.min(4L * size, MAX_PAGE)));
  }

  private static int weight(String[] all) {
    return 48 + Math.max(all[0].length(), all[all.length - 1].length());
  }

  private static String @Nullable [] merged(String[] known, Collection<String> added) {
    if (known.length + added.size() > MAX_CACHED_IDS) {
      return null;
    }
    List<String> all = new ArrayList<>(Arrays.asList(known));
    for (String id : added) {
      int at = Collections.binarySearch(all, id, ID_ORDER);
      if (at < 0) {
        all.add(-at - 1, id);
      }
    }
    return all.toArray(String[]::new);
  }

  /** A folder whose ids are cached. A document that is not brings a page of its followers. */
  private final class Lookup implements Iterator<Copy> {
    private final String[] known;
    private int next;
    private int pageSize = FIRST_PAGE;
    private Map<String, Copy> page = Map.of();

    Lookup(String[] known) {
      this.known = known;
    }

    @Override
    public boolean hasNext() {
      return next < known.length;
    }

    @Override
    public Copy next() {
      String id = known[next++];
      Copy copy = page.isEmpty() ? null : page.get(id);
      copy = copy == null ? documents.peek(id) : copy;
      if (copy == null) {
        int end = Math.min(known.length, next - 1 + pageSize);
        page = documents.getAll(Arrays.asList(known).subList(next - 1, end));
        pageSize = nextPageSize(pageSize, List.copyOf(page.values()));
        copy = Objects.requireNonNull(page.get(id));
      }
      return copy;
    }
  }

  /** Pages from the store. A small folder that is read to its end is cached. */
  private final class Query extends AbstractIterator<Copy> {
    private final String parent;
    private final long ticket = ids.ticket();
    private final List<IdRange> ranges;
    private final List<String> seen = new ArrayList<>();
    private Iterator<Copy> page = Collections.emptyIterator();
    private int pageSize = FIRST_PAGE;

    Query(String parent) {
      this.parent = parent;
      ranges = new ArrayList<>(Ids.children(parent));
    }

    @Override
    protected Copy computeNext() {
      while (!page.hasNext() && !ranges.isEmpty()) {
        page = fetch().iterator();
      }
      return page.hasNext() ? page.next() : endOfData();
    }

    private List<Copy> fetch() {
      IdRange range = ranges.remove(0);
      DocumentCache.Page next = documents.query(range, pageSize);
      List<Copy> fetched = next.copies();
      if (!next.complete()) {
        ranges.add(0, range.resumeAfter(fetched.get(fetched.size() - 1).id()));
        pageSize = nextPageSize(pageSize, fetched);
      }
      if (seen.size() <= MAX_CACHED_IDS) {
        fetched.forEach(copy -> seen.add(copy.id()));
      }
      if (ranges.isEmpty()) {
        offer(parent, seen, ticket);
      }
      return fetched;
    }
  }
}
