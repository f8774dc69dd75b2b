package org.bundlor.impl.cache;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.List;
import java.util.function.Function;
import org.apache.jackrabbit.oak.api.Blob;
import org.bundlor.api.BundlorException;
import org.bundlor.format.BundlePattern;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Resolver;
import org.bundlor.format.Revision;
import org.bundlor.format.Snapshot;
import org.bundlor.format.Validity;
import org.jspecify.annotations.Nullable;

/**
 * Resolves cached documents. A result stays with its copy and serves every later head at which the
 * document is unchanged, so a commit costs its readers only the documents that it wrote.
 */
public final class Contents {
  private static final int MAX_PATTERN_CHARS = 1 << 20;

  private final DocumentCache cache;
  private final Function<String, Blob> blobs;
  private final LoadingCache<String, BundlePattern> patterns =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_PATTERN_CHARS)
          .<String, BundlePattern>weigher((text, pattern) -> text.length())
          .build(BundlePattern::decode);

  public Contents(DocumentCache cache, Function<String, Blob> blobs) {
    this.cache = cache;
    this.blobs = blobs;
  }

  /**
   * The node that a copy holds, or null if it does not exist at the snapshot.
   *
   * @param copy taken from the cache after the head had reached the snapshot
   */
  public @Nullable NodeContent of(Copy copy, Snapshot snapshot) {
    Document document = copy.document();
    if (document == null) {
      return null;
    }
    Copy.Resolved last = copy.resolved;
    if (last != null && holdsAt(last, snapshot, document)) {
      return last.content();
    }
    Resolver resolver = new Resolver();
    boolean exists = resolve(resolver, copy, snapshot);
    if (isTooOld(copy, resolver)) {
      return of(cache.refresh(copy.id()), snapshot);
    }
    String pattern = exists ? resolver.pattern() : null;
    NodeContent content =
        exists
            ? NodeContent.of(resolver, pattern == null ? null : patterns.get(pattern), blobs)
            : null;
    Validity validity = dependsOnBranch(snapshot, document) ? null : resolver.validity();
    copy.resolved = new Copy.Resolved(content, snapshot, validity);
    return content;
  }

  /** The stored name of every field that a removal has to null. */
  public List<String> fieldsWithValue(String id, Snapshot snapshot) {
    Resolver resolver = new Resolver();
    Copy copy = cache.get(id);
    boolean exists = resolve(resolver, copy, snapshot);
    if (copy.document() != null && isTooOld(copy, resolver)) {
      exists = resolve(resolver, cache.refresh(id), snapshot);
    }
    if (!exists) {
      throw new BundlorException(
          "The document %s has been collected since this session read it. Refresh and save again."
              .formatted(id));
    }
    return resolver.fieldsWithValue();
  }

  /** Whether a change looked uncommitted only because its commit entry may have been collected. */
  private boolean isTooOld(Copy copy, Resolver resolver) {
    for (Revision abandoned : resolver.abandoned()) {
      if (cache.hasBeenSweptSince(copy, abandoned)) {
        return true;
      }
    }
    return false;
  }

  private boolean resolve(Resolver resolver, Copy copy, Snapshot snapshot) {
    Document document = copy.document();
    return document != null
        && resolver.resolve(document, snapshot, cache.sweptFor(copy, snapshot.revisions()), cache);
  }

  @SuppressWarnings("ReferenceEquality") // Equal snapshots of one walk are the same object.
  private static boolean holdsAt(Copy.Resolved last, Snapshot snapshot, Document document) {
    return last.snapshot() == snapshot
        || (last.validity() != null
            && last.validity().includes(snapshot.revisions())
            && !dependsOnBranch(snapshot, document));
  }

  private static boolean dependsOnBranch(Snapshot snapshot, Document document) {
    return snapshot.isOnBranch() && document.has(Fields.BRANCH_COMMITS);
  }
}
