package org.bundlor.impl.check;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.jackrabbit.oak.commons.collections.ListUtils;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.FormatException;
import org.bundlor.format.Ids;
import org.bundlor.format.SplitLink;
import org.bundlor.format.SplitName;

/**
 * Looks for the split documents that main and intermediate documents link to.
 *
 * @param collectedUntil how far Oak's collector has come. It can leave a link behind.
 */
record LinkCheck(DocumentStore store, long collectedUntil) {
  /** A split document can take megabytes, and only whole ones can be fetched. */
  private static final int AT_ONCE = 64;

  private record Link(Finding holder, SplitName target) {}

  void examine(List<Finding> findings) {
    Map<String, Link> links = new LinkedHashMap<>();
    for (Finding finding : findings) {
      Document document = finding.document;
      try {
        for (SplitLink link : SplitLink.of(document)) {
          String path = document.isSplit() ? SplitName.of(document).mainPath() : document.path();
          links.put(
              link.id(path), new Link(finding, new SplitName(path, link.high(), link.height())));
        }
      } catch (FormatException e) {
        finding.fault(Fault.Kind.FORMAT, document.id(), String.valueOf(e.getMessage()));
      }
    }
    for (List<String> ids : ListUtils.partitionList(List.copyOf(links.keySet()), AT_ONCE)) {
      store.find(Table.NODES, ids).stream()
          .filter(Document::isSplit)
          .forEach(split -> links.remove(split.id()));
    }
    links.forEach(
        (id, link) -> {
          if (isMissed(link.target())) {
            link.holder()
                .fault(
                    Fault.Kind.SPLIT_LINK,
                    link.target().mainPath(),
                    "Its old revisions in " + id + " are missing");
          }
        });
  }

  /** A link that the main document no longer leads to is garbage itself. */
  private boolean isMissed(SplitName target) {
    if (target.high().timestamp() < collectedUntil) {
      return false;
    }
    Document main = store.find(Table.NODES, Ids.of(target.mainPath()));
    return main != null
        && !target.isStaleIn(main)
        && target.referrer(main, id -> store.find(Table.NODES, id)) != null;
  }
}
