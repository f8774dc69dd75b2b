package org.bundlor.impl.cache;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.jackrabbit.oak.commons.collections.AbstractIterator;
import org.bundlor.format.Document;
import org.bundlor.format.IdRange;
import org.bundlor.format.Ids;
import org.jspecify.annotations.Nullable;

/**
 * Lists the child documents of a path, a page at a time. The names under a small folder are cached,
 * under the same rules as documents; they include those of deleted and uncommitted nodes.
 */
public final class Listings {
  private static final int MAX_CACHED_NAMES = 2000;
  private static final int FIRST_PAGE = 100;
  private static final int MAX_PAGE = 6400;
  private static final int PAGE_BYTES = 8 << 20;

  /** The order of ids, in which the store lists children: UTF-8 bytes sort like code points. */
  private static final Comparator<String> ID_ORDER =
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
  private final StampedCache<String[]> names;

  public Listings(DocumentCache documents, long maxBytes) {
    this.documents = documents;
    names =
        new StampedCache<>(
            maxBytes, all -> Arrays.stream(all).mapToInt(n -> 48 + n.length()).sum());
  }

  /** The documents directly below a path, in the order of their ids. */
  public Iterator<Copy> children(String parent) {
    String[] known = names.get(parent);
    Supplier<List<Copy>> pages = known == null ? new Query(parent) : new Lookup(parent, known);
    return new AbstractIterator<>() {
      private Iterator<Copy> page = Collections.emptyIterator();

      @Override
      protected Copy computeNext() {
        if (!page.hasNext()) {
          page = pages.get().iterator();
        }
        return page.hasNext() ? page.next() : endOfData();
      }
    };
  }

  /** Whether a cached listing proves that there is no such document. */
  public boolean lacks(String parent, String name) {
    String[] known = names.get(parent);
    return known != null && Arrays.binarySearch(known, name, ID_ORDER) < 0;
  }

  /** Notes documents that this member has created. */
  public void added(String parent, Collection<String> added) {
    names.change(parent, known -> known == null ? null : merged(known, added));
  }

  public void invalidate(String parent) {
    names.invalidate(parent);
  }

  public void invalidateAll() {
    names.invalidateAll();
  }

  private static String @Nullable [] merged(String[] known, Collection<String> added) {
    if (known.length + added.size() > MAX_CACHED_NAMES) {
      return null;
    }
    TreeSet<String> all = new TreeSet<>(ID_ORDER);
    all.addAll(Arrays.asList(known));
    all.addAll(added);
    return all.toArray(String[]::new);
  }

  /** Pages grow while a caller keeps reading, as far as the size of the documents allows. */
  private static int nextPageSize(int size, List<Copy> page) {
    long bytes = 1;
    for (Copy copy : page) {
      Document document = copy.document();
      bytes += document == null ? 0 : document.size();
    }
    long fitting = (long) PAGE_BYTES * page.size() / bytes;
    return (int) Math.max(8, Math.min(fitting, Math.min(4L * size, MAX_PAGE)));
  }

  /** Pages of a folder whose names are cached. */
  private final class Lookup implements Supplier<List<Copy>> {
    private final String parent;
    private final String[] known;
    private int next;
    private int pageSize = FIRST_PAGE;

    Lookup(String parent, String[] known) {
      this.parent = parent;
      this.known = known;
    }

    @Override
    public List<Copy> get() {
      int depth = Ids.depth(parent) + 1;
      List<String> ids = new ArrayList<>();
      while (next < known.length && ids.size() < pageSize) {
        ids.add(Ids.of(Ids.childPath(parent, known[next++]), depth));
      }
      Map<String, Copy> copies = documents.getAll(ids);
      List<Copy> page = ids.stream().map(copies::get).toList();
      pageSize = nextPageSize(pageSize, page);
      return page;
    }
  }

  /** Pages from the store. A small folder that is read to its end is cached. */
  private final class Query implements Supplier<List<Copy>> {
    private final String parent;
    private final long ticket = names.ticket();
    private final List<IdRange> ranges;
    private @Nullable List<String> seen;
    private int pageSize = FIRST_PAGE;

    Query(String parent) {
      this.parent = parent;
      ranges = new ArrayList<>(Ids.children(parent));
      // Names from two ranges are not in one order.
      seen = ranges.size() == 1 ? new ArrayList<>() : null;
    }

    @Override
    public List<Copy> get() {
      List<Copy> page = List.of();
      while (page.isEmpty() && !ranges.isEmpty()) {
        IdRange range = ranges.remove(0);
        page = documents.query(range, pageSize);
        if (page.size() == pageSize) {
          ranges.add(0, range.resumeAfter(page.get(pageSize - 1).id()));
          pageSize = nextPageSize(pageSize, page);
        }
        remember(page);
      }
      return page;
    }

    private void remember(List<Copy> page) {
      if (seen == null || seen.size() + page.size() > MAX_CACHED_NAMES) {
        seen = null;
        return;
      }
      for (Copy copy : page) {
        seen.add(Ids.name(copy.id()));
      }
      if (ranges.isEmpty()) {
        names.offer(parent, seen.toArray(String[]::new), ticket);
      }
    }
  }
}
