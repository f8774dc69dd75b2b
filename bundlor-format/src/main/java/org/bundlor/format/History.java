package org.bundlor.format;

import org.jspecify.annotations.Nullable;

/**
 * The other documents that reading one may need: commit roots and split documents. Most reads at
 * head need none.
 *
 * <p>A caller that wants to fetch in batches notes the id, answers null, throws the result away,
 * and resolves again once it has the documents. It must then also ignore {@link #learn} for that
 * pass.
 */
@FunctionalInterface
public interface History {
  /** The document of {@code nodes} with this id, fetched no earlier than the moment being read. */
  @Nullable Document find(String id);

  /** A commit value that {@link #learn} was told, if it is still remembered. */
  default @Nullable String recall(Revision revision) {
    return null;
  }

  /** Offers a commit value that took a lookup, and that will never change. */
  default void learn(Revision revision, String commitValue) {}
}
