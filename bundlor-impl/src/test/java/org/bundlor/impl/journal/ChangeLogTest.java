package org.bundlor.impl.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.ChangeTree;
import org.bundlor.format.JournalEntry;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.impl.embedded.EmbeddedDocumentStore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeLogTest {
  private static final int MIB = 1 << 20;

  @TempDir Path folder;
  @AutoClose private DocumentStore store;
  private final List<Object> answers = new ArrayList<>();
  private ChangeLog log;

  @BeforeEach
  void open() {
    store = EmbeddedDocumentStore.open(folder);
    Object watched =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {DocumentStore.class},
            (proxy, method, arguments) -> {
              Object answer = method.invoke(store, arguments);
              answers.add(answer);
              return answer;
            });
    log = new ChangeLog((DocumentStore) watched, MIB);
  }

  @Test
  void diffsThatTakeTurnsReadTheJournalOnceEach() {
    View first = publish(1, "heron", "");
    View second = publish(2, "dove", "");
    View head = publish(3, "goose", "");
    log.between(first, head);
    log.between(second, head);
    answers.clear();

    assertThat(log.between(first, head).named().children()).containsOnlyKeys("dove", "goose");
    assertThat(log.between(head, second).named().children()).containsOnlyKeys("goose");
    assertThat(answers).isEmpty();
  }

  @Test
  void propertiesDoNotMakeTheJournalTooLongToUse() {
    View start = publish(1, "heron", "");
    publish(2, "dove", "x".repeat(3 * MIB));
    View head = publish(3, "goose", "x".repeat(3 * MIB));

    assertThat(log.between(start, head).complete()).isTrue();
  }

  @Test
  void aJournalThatIsTooLongIsNotFetchedWhole() {
    View start = publish(1, "heron", "");
    View head = start;
    for (int time = 2; time <= 7; time++) {
      head = publish(time, "x".repeat(5 * MIB), "");
    }

    assertThat(log.between(start, head).complete()).isFalse();
    assertThat(answers)
        .singleElement()
        .isInstanceOfSatisfying(
            DocumentStore.Page.class, page -> assertThat(page.documents().size()).isLessThan(6));
  }

  private View publish(long time, String name, String property) {
    Revision revision = new Revision(time, 0, 1);
    ChangeTree paths = new ChangeTree();
    paths.add(name);
    store.write(
        Table.JOURNAL, JournalEntry.trunk(revision, paths, List.of(), Map.of("notes", property)));
    return View.of(RevisionVector.EMPTY.advance(revision));
  }
}
