package org.bundlor.it.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bundlor.api.store.Table.NODES;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Random;
import org.bundlor.api.BundlorException;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.format.IdRange;
import org.bundlor.format.Write;
import org.bundlor.impl.embedded.EmbeddedDocumentStore;
import org.bundlor.impl.embedded.FileBlobStores;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedDocumentStoreTest extends DocumentStoreContract {
  @TempDir Path parent;

  private Path directory() {
    return parent.resolve("my: store");
  }

  private Path file() {
    return directory().resolve("documents.mv");
  }

  @Override
  DocumentStore open() {
    return EmbeddedDocumentStore.open(directory());
  }

  @Test
  void readOnlyOpeningCreatesAndChangesNothing() throws IOException {
    store.close();
    store = EmbeddedDocumentStore.openReadOnly(directory());
    assertThat(scan()).isEmpty();
    store.close();
    store = open();
    inOrder(Write.insert("a"));
    store.close();
    byte[] before = Files.readAllBytes(file());
    store = EmbeddedDocumentStore.openReadOnly(directory());

    assertThat(scan()).containsExactly("a");
    assertThatThrownBy(() -> inOrder(Write.insert("b"))).hasMessageContaining("reading only");
    store.close();
    assertThat(file()).hasBinaryContent(before);

    Path missing = parent.resolve("missing");
    assertThatThrownBy(() -> EmbeddedDocumentStore.openReadOnly(missing))
        .hasMessageContaining("no repository in " + missing);
    assertThatThrownBy(() -> FileBlobStores.openExisting(missing))
        .hasMessageContaining("no directory " + missing);
    assertThat(missing).doesNotExist();
  }

  @Test
  void aSecondOpeningIsRefusedAndHarmless() {
    assertThatThrownBy(this::open).hasMessageContaining("already open");
    assertThat(inOrder(Write.insert("a"))).isEqualTo(1);
  }

  @Test
  void aFileOfAnotherKindIsRefusedAndKept() throws IOException {
    store.close();
    String text = "Not a store. ".repeat(2000);
    Files.writeString(file(), text);

    assertThatThrownBy(this::open)
        .isInstanceOf(BundlorException.class)
        .hasMessageContaining("damaged");
    assertThat(file()).hasContent(text);
    assertThatThrownBy(() -> EmbeddedDocumentStore.open(file()))
        .hasMessageContaining("Name a directory");
  }

  @Test
  void anInterruptedCallerHarmsNobody() {
    inOrder(Write.insert("a"));
    store.close();
    store = open();

    Thread.currentThread().interrupt();
    assertThat(store.find(NODES, "a")).isNotNull();
    assertThat(inOrder(Write.insert("b"))).isEqualTo(1);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(scan()).containsExactly("a", "b");
  }

  @Test
  void theFileDoesNotGrowWithTheNumberOfWrites() throws IOException {
    String value = "x".repeat(1000);
    inOrder(many(2000, i -> Write.insert("d" + i).set("x", value)));
    var random = new Random(3);
    long largest = 0;
    for (int i = 0; i < 3000; i++) {
      inOrder(Write.update("d" + random.nextInt(2000)).set("x", value));
      largest = Math.max(largest, Files.size(file()));
    }

    // 2 MB are live, and these writes come to more than 60 MB.
    assertThat(largest).isLessThan(20_000_000);
  }

  /** A copy of the open file is what {@code kill -9} would leave. Space is reused early on. */
  @Test
  void theFileHoldsEveryWriteThatReturnedWithoutBeingClosed() throws IOException {
    Path copy = Files.createDirectory(parent.resolve("copy"));
    var random = new Random(1);
    for (int i = 0; i < 300; i++) {
      String value = "x".repeat(random.nextInt(random.nextInt(10) == 0 ? 30_000 : 300));
      inOrder(Write.insert(random.nextInt(1000) + "-" + i).set("x", value));
      Files.copy(file(), copy.resolve("documents.mv"), StandardCopyOption.REPLACE_EXISTING);

      try (var survivor = EmbeddedDocumentStore.openReadOnly(copy)) {
        assertThat(survivor.query(NODES, IdRange.ALL, 1000)).hasSize(i + 1);
      }
      if (i % 100 == 99) {
        store.close();
        store = open();
      }
    }
  }

  @Test
  void binariesAreFilesNamedByTheirHash() throws Exception {
    Path directory = EmbeddedDocumentStore.blobDirectory(directory());
    byte[] content = new byte[5000];
    try (var blobs = FileBlobStores.open(directory)) {
      assertThat(blobs.writeBlob(new ByteArrayInputStream(new byte[] {'h', 'i'})))
          .isEqualTo("0x6869#2");
      String id = blobs.writeBlob(new ByteArrayInputStream(content));

      assertThat(id).matches("\\p{XDigit}{64}#5000");
      assertThat(directory.resolve(id.replaceAll("((..)(..)(..).*)#.*", "$2/$3/$4/$1")))
          .hasBinaryContent(content);
    }
  }
}
