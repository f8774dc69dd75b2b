package org.bundlor.impl.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.apache.jackrabbit.oak.plugins.memory.StringBasedBlob;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Fields;
import org.bundlor.format.RevisionVector;
import org.bundlor.format.Snapshot;
import org.bundlor.format.Write;
import org.bundlor.impl.embedded.EmbeddedDocumentStore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A copy of another member's change, cached before that member swept it. */
class ContentsTest {
  private static final String ID = "1:/f";
  private static final String CHANGE = "r5-0-2";
  private static final Snapshot HEAD = Snapshot.of(RevisionVector.parse("r9-0-2"));

  @AutoClose private DocumentStore store;
  private DocumentCache cache;
  private Contents contents;

  @BeforeEach
  void cacheTheCopy(@TempDir Path directory) {
    store = EmbeddedDocumentStore.open(directory);
    store.write(
        Table.NODES,
        Write.insert(ID)
            .setEntry(Fields.DELETED, CHANGE, "false")
            .setEntry("p", CHANGE, "1")
            .setEntry(Fields.COMMIT_ROOT, CHANGE, "0"));
    cache = new DocumentCache(store, 1, 1 << 20);
    contents = new Contents(cache, StringBasedBlob::new);
    cache.get(ID);
    cache.sweptUpTo(HEAD.revisions());
  }

  @Test
  void isReadAfterItsCommitEntryWasCollected() {
    assertThat(contents.of(cache.get(ID), HEAD).names()).containsExactly("p");
  }

  @Test
  void isRemovedWholeAfterItsCommitEntryWasCollected() {
    assertThat(contents.fieldsWithValue(ID, HEAD)).containsExactly("p");
  }

  @Test
  void staysInvisibleIfItWasRolledBack() {
    store.write(Table.NODES, Write.update(ID).unsetEntry(Fields.DELETED, CHANGE));
    assertThat(contents.of(cache.get(ID), HEAD)).isNull();
  }
}
