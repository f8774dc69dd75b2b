package org.bundlor.impl.commit;

import static org.bundlor.impl.commit.DocumentChange.Existence.ADDED;
import static org.bundlor.impl.commit.DocumentChange.Existence.KEPT;
import static org.bundlor.impl.commit.DocumentChange.Existence.REMOVED;
import static org.bundlor.impl.commit.DocumentChange.Existence.STAMPED;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.jackrabbit.oak.spi.state.ChildNodeEntry;
import org.bundlor.format.BundlePattern;
import org.bundlor.format.ChangeTree;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.Keys;
import org.bundlor.format.Values;
import org.bundlor.impl.state.Reader;
import org.bundlor.impl.state.StoredState;

/**
 * Turns new patterns for some existing nodes into changes to documents. The content stays the same,
 * down to the stored text of each value.
 *
 * <p>A writer whose base lacks this commit must not win beside it, or its change would lie where
 * nobody looks. So every document that gains or loses a node is added, removed or stamped. So is
 * every document below a new one: such a writer would not raise the new one's {@code _lastRev}, and
 * Oak would miss its change.
 */
final class Relayout {
  private static final String TRUE = "true";
  private static final ChangeTree NOTHING = new ChangeTree();

  private final Reader reader;
  private final StoredState base;
  private final Set<String> roots;
  private final Layouts layouts;
  private final LaneMove lanes;
  private final ChangeSink sink;

  /** Gives each node in {@code roots} that has a document the pattern that is chosen for it. */
  Relayout(
      Reader reader,
      StoredState base,
      Set<String> roots,
      Layouts layouts,
      LaneMove lanes,
      Consumer<ChangeSet> overflow) {
    this.reader = reader;
    this.base = base;
    this.roots = roots;
    this.layouts = layouts;
    this.lanes = lanes;
    sink = new ChangeSink(full -> overflow.accept(checked(full)));
  }

  /** Returns the changes that did not overflow. */
  ChangeSet collect() {
    ChangeTree wanted = new ChangeTree();
    roots.forEach(wanted::addPath);
    Place root = Place.root();
    lanes.addTo(root, sink);
    pass(root, base, wanted, false);
    return checked(sink.rest());
  }

  private ChangeSet checked(ChangeSet changes) {
    return lanes.requireIndexed(changes, reader.documents(), base.view().revisions());
  }

  /** Goes through a node that stays where it is, towards the roots and the documents to stamp. */
  private void pass(Place place, StoredState node, ChangeTree wanted, boolean belowNew) {
    if (belowNew) {
      for (ChildNodeEntry child : node.getChildNodeEntries()) {
        passChild(place, child.getName(), (StoredState) child.getNodeState(), wanted, true);
      }
    } else {
      for (String name : wanted.children().keySet()) {
        StoredState child = node.child(name);
        if (child != null) {
          passChild(place, name, child, wanted, false);
        }
      }
    }
    sink.finish(place);
  }

  private void passChild(
      Place parent, String name, StoredState node, ChangeTree wantedAbove, boolean belowNew) {
    ChangeTree wanted = wantedAbove.children().getOrDefault(name, NOTHING);
    if (!node.hasDocument()) {
      pass(parent.bundled(name), node, wanted, belowNew);
      return;
    }
    BundlePattern stored = node.content().pattern();
    BundlePattern pattern = roots.contains(node.path()) ? layouts.patternFor(node) : stored;
    if (Objects.equals(pattern, stored)) {
      pass(parent.document(name, belowNew ? STAMPED : KEPT, stored), node, wanted, belowNew);
      return;
    }
    Place place = parent.document(name, STAMPED, pattern);
    Rewrite rewrite = new Rewrite(place, dissolve(place, node), belowNew);
    rewrite.run(node, wanted);
  }

  /** Readies a document to lose its pattern, if it has one, and returns its fields with a value. */
  private List<String> dissolve(Place place, StoredState node) {
    BundlePattern pattern = node.content().pattern();
    if (pattern == null) {
      return node.content().names().stream().map(place::key).toList();
    }
    String id = place.change.id();
    List<String> fields = reader.contents().fieldsWithValue(id, base.view().snapshot());
    Set<String> held =
        fields.stream().map(Keys::bundledPath).filter(Objects::nonNull).collect(Collectors.toSet());
    new Tombstones(reader.documents(), base.view().revisions())
        .place(id, path -> pattern.matches(path) && !held.contains(path));
    // In one round trip, the old documents that the nodes which leave may come back to.
    reader
        .documents()
        .getAll(held.stream().map(p -> Ids.of(Ids.childPath(place.path, p))).toList());
    return fields;
  }

  /** Fills one document by its new pattern, and nulls whatever else it holds. */
  private final class Rewrite {
    private final Place owner;
    private final boolean isNew;
    private final boolean belowNew;
    private final Set<String> leftOver;

    Rewrite(Place owner, Iterable<String> fields, boolean belowNew) {
      this.owner = owner;
      isNew = owner.change.existence() == ADDED;
      this.belowNew = belowNew;
      leftOver = new HashSet<>();
      fields.forEach(leftOver::add);
    }

    void run(StoredState node, ChangeTree wanted) {
      BundlePattern pattern = owner.change.pattern();
      if (pattern != null) {
        write(Fields.PATTERN, pattern.encode(), true);
      }
      fill(owner, node, wanted);
      leftOver.forEach(field -> owner.change.set(field, null));
      sink.finish(owner);
    }

    private void fill(Place place, StoredState node, ChangeTree wanted) {
      lanes.requireRemovalsIndexed(node, reader);
      boolean moves = isNew || !node.documentPath().equals(owner.path);
      if (moves) {
        Limits.checkNode(place.path, Ids.name(place.path), 0, place.isBundled());
        sink.name(place);
      }
      if (place.isBundled()) {
        write(place.key(Fields.SELF_PATH), place.selfPath(), moves);
      }
      List<String> names = node.content().names();
      for (int at = 0; at < names.size(); at++) {
        Limits.checkPropertyName(place.path, names.get(at));
        write(place.key(names.get(at)), node.content().text(at), moves);
      }
      boolean bundledChild = false;
      boolean childDocument = false;
      for (ChildNodeEntry entry : node.getChildNodeEntries()) {
        String name = entry.getName();
        StoredState child = (StoredState) entry.getNodeState();
        if (place.bundles(name)) {
          bundledChild = true;
          takeIn(place, name, child, wanted.children().getOrDefault(name, NOTHING));
        } else if (child.hasDocument()) {
          childDocument = true;
          passChild(place, name, child, wanted, belowNew);
        } else {
          childDocument = true;
          letGo(place, name, child, wanted.children().getOrDefault(name, NOTHING));
        }
      }
      if (bundledChild) {
        write(place.key(Fields.HAS_BUNDLED_CHILD), TRUE, moves);
      }
      if (childDocument && place.isBundled()) {
        write(place.key(Fields.HAS_CHILD_DOCUMENT), TRUE, moves);
      } else if (childDocument) {
        owner.change.addChildDocument();
      }
    }

    private void takeIn(Place parent, String name, StoredState node, ChangeTree wanted) {
      if (node.hasDocument()) {
        Place old = parent.document(name, REMOVED, node.content().pattern());
        dissolve(old, node).forEach(field -> old.change.set(field, null));
        sink.finish(old);
      }
      fill(parent.bundled(name), node, wanted);
    }

    private void letGo(Place parent, String name, StoredState node, ChangeTree wanted) {
      Place place = parent.document(name, ADDED, layouts.patternFor(node));
      place.change.startFrom(base.view().revisions());
      // A race between Oak's members can have left values in a removed document.
      Document removed = reader.documents().find(place.change.id());
      Set<String> fields = removed == null ? new HashSet<>() : removed.changes().keySet();
      fields.remove(Fields.DELETED);
      new Rewrite(place, fields, true).run(node, wanted);
    }

    private void write(String key, String text, boolean evenIfPresent) {
      if (leftOver.remove(key) && !evenIfPresent) {
        return;
      }
      if (Values.blobIds(text).isEmpty()) {
        owner.change.set(key, text);
      } else {
        owner.change.setBinary(key, text);
      }
    }
  }
}
