package org.bundlor.impl.check;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.bundlor.format.BundlePattern;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.Resolver;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.jspecify.annotations.Nullable;

/** What the documents above a page of documents say, each worked out once. */
final class Ancestors {
  /**
   * A document whose node exists.
   *
   * @param nodes for each of its nodes, by relative path, whether Oak looks for child documents
   * @param readAt the vector at which Oak reads those
   */
  record Ancestor(
      String path,
      @Nullable BundlePattern pattern,
      Map<String, Boolean> nodes,
      RevisionVector readAt,
      @Nullable Ancestor above) {
    /** The path from this node to one at or below it. */
    String relative(String below) {
      return PathUtils.relativize(path, below);
    }
  }

  private final Moment moment;
  private final Resolver resolver = new Resolver();
  private final Map<String, Optional<Ancestor>> nearest = new HashMap<>();

  Ancestors(Moment moment) {
    this.moment = moment;
  }

  /** The nearest document at or above a path whose node exists. */
  @Nullable Ancestor nearest(String path) {
    Optional<Ancestor> known = nearest.get(path);
    if (known != null) {
      return known.orElse(null);
    }
    Ancestor above = path.length() == 1 ? null : nearest(PathUtils.getParentPath(path));
    Document document = moment.history().find(Ids.of(path));
    Ancestor found =
        document != null && moment.resolve(resolver, document) ? read(document, above) : above;
    if (!moment.history().hasMissed()) {
      nearest.put(path, Optional.ofNullable(found));
    }
    return found;
  }

  private Ancestor read(Document document, @Nullable Ancestor above) {
    Map<String, Boolean> nodes = new HashMap<>();
    for (int node = 0; node < resolver.nodeCount(); node++) {
      nodes.put(resolver.relativePath(node), resolver.mayHaveChildDocuments(node));
    }
    String pattern = resolver.pattern();
    RevisionVector last = document.vector(Fields.LAST_REV).advance(resolver.validity().from());
    for (Revision touch : document.touches()) {
      // A branch commit counts with its merge, which can be later than any of the others.
      if (!last.covers(touch) || document.hasEntry(Fields.BRANCH_COMMITS, touch.toString())) {
        Revision commit = moment.committedAt(document, touch);
        last = commit == null ? last : last.advance(commit);
      }
    }
    RevisionVector head = moment.head().revisions();
    return new Ancestor(
        document.path(),
        pattern == null ? null : BundlePattern.decode(pattern),
        nodes,
        above == null ? head : last.limit(above.readAt()),
        above);
  }
}
