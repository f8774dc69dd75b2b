package org.bundlor.launcher.content;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import javax.jcr.Node;
import javax.jcr.RepositoryException;
import javax.jcr.Session;
import org.apache.jackrabbit.commons.JcrUtils;
import org.apache.jackrabbit.oak.plugins.memory.ArrayBasedBlob;
import org.apache.jackrabbit.oak.plugins.memory.MemoryNodeStore;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.util.Text;
import org.bundlor.api.Progress;
import org.bundlor.launcher.content.FileImporter.Result;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileImporterTest {
  private static NodeState newRepository;

  @TempDir Path source;
  private final MemoryNodeStore store = new MemoryNodeStore(newRepository);
  private final PlainRepository repository = new PlainRepository(store);

  @BeforeAll
  static void createRepository() throws Exception {
    var empty = new MemoryNodeStore();
    NewRepository.create(empty, "password", UserFolders.OAK);
    newRepository = empty.getRoot();
  }

  @AfterEach
  void closeRepository() {
    repository.close();
  }

  @Test
  void everyFileNameGetsANodeOfItsOwnFromWhichItCanBeRecovered() throws Exception {
    List<String> names =
        new ArrayList<>(
            List.of("jcr:content", "{}x", "{a:b}c", "{internal}x", "a[1]", "%3A", "..."));
    for (char c = 1; c < 128; c++) {
      if (c != '/') {
        names.addAll(List.of(c + "_" + (int) c, (int) c + "_" + c, "x" + (int) c + c + "y"));
      }
    }
    for (String name : names) {
      Files.writeString(Files.createDirectory(source.resolve(name)).resolve(name), name);
    }
    assertThat(copy().added()).isEqualTo(names.size());

    Map<String, String> textByName = new HashMap<>();
    for (Node folder : JcrUtils.getChildNodes(session().getNode("/to/here"))) {
      Node file = folder.getNodes().nextNode();
      textByName.put(
          Text.unescapeIllegalJcrChars(file.getName()),
          file.getProperty("jcr:content/jcr:data").getString());
    }
    assertThat(textByName)
        .containsOnlyKeys(names)
        .allSatisfy((name, text) -> assertThat(text).isEqualTo(name));
    assertThat(copy()).isEqualTo(new Result(0, 0, names.size(), 0));
  }

  @Test
  void theTypeComesFromContentAndName() throws Exception {
    Files.writeString(source.resolve("no-extension"), "%PDF-1.4\n");
    Files.writeString(source.resolve("PAGE.HTML"), "plain words");
    Files.writeString(source.resolve("README"), "plain words");
    copy();
    assertThat(content("no-extension", "jcr:mimeType")).isEqualTo("application/pdf");
    assertThat(content("PAGE.HTML", "jcr:mimeType")).isEqualTo("text/html");
    assertThat(content("README", "jcr:mimeType")).isEqualTo("text/plain");
  }

  @Test
  void linksReachNothingOutsideAndTheStoreIsNotImported(@TempDir Path outside) throws Exception {
    Path secret = Files.writeString(outside.resolve("secret"), "secret");
    Path password = Files.createDirectory(source.resolve("store")).resolve("password");
    Files.writeString(password, "secret");
    Files.writeString(source.resolve("file"), "text");
    Files.createSymbolicLink(source.resolve("inside"), Path.of("file"));
    Files.createSymbolicLink(source.resolve("outside"), secret);
    Files.createSymbolicLink(source.resolve("into-store"), password);
    Files.createSymbolicLink(source.resolve("loop"), source);
    Files.createSymbolicLink(source.resolve("broken"), Path.of("missing"));

    assertThat(copy()).isEqualTo(new Result(2, 0, 0, 5));
    assertThat(content("inside", "jcr:data")).isEqualTo("text");
    assertThat(store.getRoot().getChildNode("to").getChildNode("here").getChildNodeNames())
        .containsExactlyInAnyOrder("file", "inside");
  }

  @Test
  void aSecondRunWritesOnlyWhatChanged() throws Exception {
    Files.writeString(source.resolve("a"), "one");
    Files.writeString(source.resolve("b"), "two");
    copy();
    NodeState before = store.getRoot();
    copy();
    assertThat(store.getRoot()).isEqualTo(before);

    Files.writeString(source.resolve("b"), "changed");
    assertThat(copy()).isEqualTo(new Result(0, 1, 1, 0));
    assertThat(content("b", "jcr:data")).isEqualTo("changed");
  }

  @Test
  void filesAreStoredSideBySideAndOneThatFailsIsNamed() throws Exception {
    var both = new CyclicBarrier(2);
    var slow =
        new MemoryNodeStore(newRepository) {
          @Override
          public ArrayBasedBlob createBlob(InputStream content) throws IOException {
            assertThatNoException().isThrownBy(() -> both.await(1, TimeUnit.MINUTES));
            byte[] bytes = content.readAllBytes();
            if (bytes.length > 1) {
              throw new IOException("The disk is full");
            }
            return new ArrayBasedBlob(bytes);
          }
        };
    Files.writeString(source.resolve("small"), "1");
    Files.writeString(source.resolve("large"), "12");
    var tree = new SourceTree(source, List.of());

    try (var onSlow = new PlainRepository(slow)) {
      assertThatThrownBy(() -> FileImporter.copy(tree, onSlow.login(), "/to", Progress.NONE))
          .hasMessageContainingAll("stopped at large", "The disk is full");
    }
  }

  @Test
  void aFileDoesNotReplaceAFolder() throws Exception {
    Path name = Files.createDirectory(source.resolve("name"));
    copy();
    Files.delete(name);
    Files.writeString(name, "text");
    assertThatThrownBy(this::copy).hasMessageContaining("/to/here/name is an nt:folder");
  }

  @Test
  void aTargetWithAnUnknownPrefixIsRefused() throws Exception {
    var tree = new SourceTree(source, List.of());
    assertThatThrownBy(() -> FileImporter.copy(tree, session(), "/foo:bar", Progress.NONE))
        .hasMessageContaining("no namespace 'foo'");
  }

  private Result copy() throws IOException, RepositoryException {
    var tree = new SourceTree(source, List.of(source.resolve("store")));
    return FileImporter.copy(tree, session(), "/to/here", Progress.NONE);
  }

  private String content(String file, String property) throws RepositoryException {
    return session().getProperty("/to/here/" + file + "/jcr:content/" + property).getString();
  }

  private Session session() throws RepositoryException {
    return repository.login();
  }
}
