package org.bundlor.impl.commit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bundlor.format.Document;
import org.bundlor.format.Edit;
import org.bundlor.format.Guard;
import org.bundlor.format.Write;
import org.bundlor.impl.cache.Copy;

/**
 * What the commits of an unordered batch do to one document, as one write. Two writes would not do:
 * if the first were refused, a stranger's write could leave just the count that the second expects.
 */
record JointWrite(Copy before, Write write, Copy after) {
  /** Adds the write of a later commit, which was planned against {@link #after}. */
  JointWrite with(Write later) {
    Document stored = before.document();
    Write both = stored == null ? Write.insert(write.id()) : Write.update(write.id());
    Map<List<String>, Edit> edits = new LinkedHashMap<>();
    Stream.concat(write.edits().stream(), later.edits().stream())
        .forEach(edit -> edits.put(target(edit), edit));
    edits.values().forEach(both::edit);
    if (stored == null) {
      return new JointWrite(before, both, before.changedTo(both.inserted()));
    }
    List<Guard> guards = Stream.concat(write.guards().stream(), later.guards().stream()).toList();
    // Bare commit points only ask for the absence of their markers, whoever else writes the root.
    if (guards.stream().allMatch(Guard.EntryIs.class::isInstance)) {
      guards.forEach(both::guard);
    } else {
      both.ifUnchanged(stored);
    }
    return new JointWrite(before, both, before.changedTo(both.applyTo(stored)));
  }

  private static List<String> target(Edit edit) {
    if (edit instanceof Edit.SetEntry set) {
      return List.of(set.field(), set.key());
    }
    return edit instanceof Edit.UnsetEntry unset
        ? List.of(unset.field(), unset.key())
        : List.of(edit.field());
  }
}
