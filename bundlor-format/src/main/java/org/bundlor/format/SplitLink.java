package org.bundlor.format;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An entry of {@code _prev}: one member's revisions from {@code low} to {@code high} lie in a split
 * document. At height 0 that holds entries, above it further links.
 */
public record SplitLink(Revision high, Revision low, int height) {

  /** The links of a main or split document that are not marked stale, newest first. */
  public static List<SplitLink> of(Document document) {
    if (!document.has(Fields.PREVIOUS)) {
      return List.of();
    }
    Map<Revision, @Nullable String> stale = document.entries(Fields.STALE_PREVIOUS);
    List<SplitLink> links = new ArrayList<>();
    document
        .entries(Fields.PREVIOUS)
        .forEach(
            (high, value) -> {
              SplitLink link = value == null ? null : parse(high, value);
              if (link != null && !String.valueOf(link.height).equals(stale.get(high))) {
                links.add(link);
              }
            });
    links.sort(Comparator.comparing(SplitLink::high).reversed());
    return links;
  }

  /**
   * Offers a node's split documents of height 0 to {@code visitor}, newest first, until it answers
   * true. A document that garbage collection has removed counts as empty.
   *
   * @param wanted asked just before each link, at any height, is followed
   * @return the document at which the visitor stopped
   */
  public static @Nullable Document search(
      Document main, History history, Predicate<SplitLink> wanted, Predicate<Document> visitor) {
    List<SplitLink> links = of(main);
    return links.isEmpty() ? null : search(main.path(), links, history, wanted, visitor);
  }

  public boolean includes(Revision revision) {
    return revision.clusterId() == high.clusterId()
        && !revision.isAfter(high)
        && !low.isAfter(revision);
  }

  /** The id of the linked document, given the path of the main one. */
  public String id(String path) {
    return Ids.ofSplit(path, high, height);
  }

  /** The value that stands under the key {@code high}. */
  public String value() {
    return low + "/" + height;
  }

  private static @Nullable Document search(
      String path,
      List<SplitLink> links,
      History history,
      Predicate<SplitLink> wanted,
      Predicate<Document> visitor) {
    for (SplitLink link : links) {
      Document split = wanted.test(link) ? history.find(link.id(path)) : null;
      if (split != null && link.height > 0) {
        List<SplitLink> lower = of(split).stream().filter(l -> l.height < link.height).toList();
        Document found = search(path, lower, history, wanted, visitor);
        if (found != null) {
          return found;
        }
      } else if (split != null && visitor.test(split)) {
        return split;
      }
    }
    return null;
  }

  private static SplitLink parse(Revision high, String value) {
    int slash = value.indexOf('/');
    if (slash < 0) {
      return new SplitLink(high, Revision.parse(value), 0);
    }
    return new SplitLink(
        high, Revision.parse(value.substring(0, slash)), Commits.count(value.substring(slash + 1)));
  }
}
