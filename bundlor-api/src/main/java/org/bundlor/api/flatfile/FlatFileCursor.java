package org.bundlor.api.flatfile;

import org.osgi.annotation.versioning.ProviderType;

/**
 * Reads a flat file's nodes in order, holding one frame in memory. A cursor belongs to one thread.
 * The accessors speak of the node that {@link #next()} last moved to. A damaged or unreadable file
 * gives a {@code BundlorException}.
 */
@ProviderType
public interface FlatFileCursor extends AutoCloseable {
  /** Moves to the next node; false if there is none. */
  boolean next();

  /**
   * Moves, in either direction, to just before the first node whose path is {@code from} or sorts
   * after it. This decompresses at most one frame, and none if the node is in the current one.
   */
  void seek(String from);

  /**
   * Like {@link #seek}, to just before the first node that follows all of {@code path}'s subtree.
   */
  void seekPast(String path);

  /** The node's path. */
  String path();

  /** The node's properties as a JSON object, with values spelled as Oak stores them. */
  String json();

  /** The number of nodes before this one. It is the same for every cursor on the file. */
  long position();

  @Override
  void close();
}
