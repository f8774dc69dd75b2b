package org.bundlor.impl.commit;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bundlor.format.ChangeTree;
import org.bundlor.impl.cluster.Publisher;

/** The changes that one commit writes, descendants before their ancestors. */
final class ChangeSet {
  /** Beyond this a commit is written in pieces, as a branch. */
  static final int MAX_BYTES = 16 << 20;

  final List<DocumentChange> documents = new ArrayList<>();

  /** Every changed node, bundled or not. */
  final ChangeTree paths = new ChangeTree();

  /** The documents, other than the root, that change only in their descendants. */
  final Set<String> ancestors = new HashSet<>();

  /** The deepest document at or above all changed ones. */
  String commitRoot = "/";

  long bytes;
  long journalBytes;

  boolean isEmpty() {
    return documents.isEmpty();
  }

  boolean isFull() {
    return bytes > MAX_BYTES || journalBytes > Publisher.MAX_JOURNAL_BYTES;
  }
}
