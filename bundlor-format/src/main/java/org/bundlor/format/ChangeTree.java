package org.bundlor.format;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.jackrabbit.oak.commons.json.JsopBuilder;
import org.apache.jackrabbit.oak.commons.json.JsopReader;
import org.apache.jackrabbit.oak.commons.json.JsopTokenizer;
import org.jspecify.annotations.Nullable;

/**
 * The paths of changed nodes and of their ancestors, as the journal stores them. A path that is not
 * in the tree has not changed; one that is may have. Not safe to change while others read it.
 */
public final class ChangeTree {
  /** Deeper than any path, and shallow enough for the methods that recurse. */
  private static final int MAX_DEPTH = 2000;

  private @Nullable Map<String, ChangeTree> children;

  /** Whether it is part of another tree too, and so must be copied before it is changed. */
  private boolean shared;

  /** The child of that name, added if need be. */
  public ChangeTree add(String name) {
    if (children == null) {
      children = new HashMap<>(4);
    }
    ChangeTree child = children.get(name);
    if (child == null || child.shared) {
      ChangeTree own = new ChangeTree();
      if (child != null) {
        own.addAll(child);
      }
      children.put(name, own);
      return own;
    }
    return child;
  }

  /** Adds a path from here, and returns its subtree. */
  public ChangeTree addPath(String path) {
    ChangeTree tree = this;
    for (int start = 0, end; start < path.length(); start = end + 1) {
      end = path.indexOf('/', start);
      end = end < 0 ? path.length() : end;
      tree = end > start ? tree.add(path.substring(start, end)) : tree;
    }
    return tree;
  }

  /** Adds all paths of another tree, which nobody changes afterwards. */
  public void addAll(ChangeTree other) {
    for (Map.Entry<String, ChangeTree> child : other.entries()) {
      addSubtree(child.getKey(), child.getValue());
    }
  }

  private void addSubtree(String name, ChangeTree subtree) {
    if (children == null) {
      children = new HashMap<>(4);
    }
    if (children.putIfAbsent(name, subtree) == null) {
      subtree.shared = true;
    } else if (!subtree.isEmpty()) {
      add(name).addAll(subtree);
    }
  }

  /** Adds the paths in a journal entry's {@code _c}. */
  public void addJson(String json) {
    try {
      JsopReader reader = new JsopTokenizer(json);
      read(reader);
      reader.read(JsopReader.END);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      // The cause quotes the whole text.
      throw new FormatException("The journal's changes are not a tree of names in JSON");
    }
  }

  public Map<String, ChangeTree> children() {
    return children == null ? Map.of() : Collections.unmodifiableMap(children);
  }

  /** The subtree at a path from here, or null if nothing has changed there. */
  public @Nullable ChangeTree find(String path) {
    ChangeTree tree = this;
    for (int start = 0, end; tree != null && start < path.length(); start = end + 1) {
      end = path.indexOf('/', start);
      end = end < 0 ? path.length() : end;
      tree = end > start ? tree.children().get(path.substring(start, end)) : tree;
    }
    return tree;
  }

  public boolean isEmpty() {
    return children == null;
  }

  /** The number of paths below this one. */
  public int size() {
    int size = 0;
    for (ChangeTree child : children().values()) {
      size += 1 + child.size();
    }
    return size;
  }

  /** Visits every absolute path of a whole tree, the root included, parents first. */
  public void forEachPath(Consumer<String> visitor) {
    Deque<Map.Entry<String, ChangeTree>> open = new ArrayDeque<>();
    open.push(Map.entry("/", this));
    while (!open.isEmpty()) {
      Map.Entry<String, ChangeTree> next = open.pop();
      visitor.accept(next.getKey());
      for (Map.Entry<String, ChangeTree> child : next.getValue().entries()) {
        open.push(Map.entry(Ids.childPath(next.getKey(), child.getKey()), child.getValue()));
      }
    }
  }

  public String toJson() {
    JsopBuilder json = new JsopBuilder().object();
    Deque<Iterator<Map.Entry<String, ChangeTree>>> open = new ArrayDeque<>();
    open.push(entries().iterator());
    while (!open.isEmpty()) {
      if (open.element().hasNext()) {
        Map.Entry<String, ChangeTree> child = open.element().next();
        json.key(Keys.escape(child.getKey())).object();
        open.push(child.getValue().entries().iterator());
      } else {
        json.endObject();
        open.pop();
      }
    }
    return json.toString();
  }

  private Set<Map.Entry<String, ChangeTree>> entries() {
    return children == null ? Set.of() : children.entrySet();
  }

  private void read(JsopReader reader) {
    Deque<ChangeTree> open = new ArrayDeque<>();
    reader.read('{');
    open.push(this);
    for (boolean first = true; !open.isEmpty(); ) {
      if (reader.matches('}')) {
        open.pop();
        first = false;
      } else if (open.size() > MAX_DEPTH) {
        throw new FormatException(
            "The journal's changes are more than " + MAX_DEPTH + " levels deep");
      } else {
        if (!first) {
          reader.read(',');
        }
        open.push(open.element().add(Keys.unescape(reader.read(JsopReader.STRING))));
        reader.read(':');
        reader.read('{');
        first = true;
      }
    }
  }
}
