package org.bundlor.format;

import static org.bundlor.format.FormatException.excerpt;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the path of a split document says: whose history it holds, and which link leads to it. */
public record SplitName(String mainPath, Revision high, int height) {
  /** A link, and the main or intermediate document that holds it. */
  public record Referrer(Document holder, SplitLink link) {}

  public static SplitName of(Document split) {
    String path = split.path();
    int last = path.lastIndexOf('/');
    int before = path.lastIndexOf('/', last - 1);
    if (!path.startsWith("p/") || before < 0) {
      throw new FormatException("Not the id of a split document: " + excerpt(split.id()));
    }
    return new SplitName(
        before == 1 ? "/" : path.substring(1, before),
        Revision.parse(path.substring(before + 1, last)),
        Commits.count(path.substring(last + 1)));
  }

  /** The live link that leads to the split document from {@code main}, or null if none does. */
  public @Nullable Referrer referrer(Document main, History history) {
    return referrer(main, Integer.MAX_VALUE, history);
  }

  /** Whether garbage collection has noted in the main document that this one is gone. */
  public boolean isStaleIn(Document main) {
    return String.valueOf(height).equals(main.entry(Fields.STALE_PREVIOUS, high.toString()));
  }

  private @Nullable Referrer referrer(Document holder, int holderHeight, History history) {
    List<SplitLink> links = SplitLink.of(holder);
    for (SplitLink link : links) {
      if (link.height() == height && link.high().equals(high)) {
        return new Referrer(holder, link);
      }
    }
    for (SplitLink link : links) {
      if (link.height() > height && link.height() < holderHeight && link.includes(high)) {
        Document below = history.find(link.id(mainPath));
        Referrer found = below == null ? null : referrer(below, link.height(), history);
        if (found != null) {
          return found;
        }
      }
    }
    return null;
  }
}
