package org.bundlor.it.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.jackrabbit.api.JackrabbitRepository;
import org.bundlor.api.bundling.RuleSet;
import org.bundlor.it.suites.Outcomes.Outcome;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the three outside suites from their jars, on the stores that a subclass opens. */
abstract class Suites {
  /** {@code -Donly=REGEX} runs just the classes whose names contain a match. */
  private static final Pattern ONLY = Pattern.compile(System.getProperty("only", ""));

  private static final String LONE_SURROGATES =
      "org.apache.jackrabbit.oak.jcr.ValidNamesTest#testUnpaired";

  private OpenStore shared;
  private JackrabbitRepository repository;

  abstract OpenStore open(RuleSet rules);

  @BeforeAll
  static void takeOverOaksKnownIssues() throws Exception {
    System.setProperty("known.issues", Catalog.knownIssues());
  }

  @TestFactory
  Stream<DynamicTest> tck() throws Exception {
    return run(Catalog.tck(), Patterns.FOR_JCR, 1533);
  }

  @TestFactory
  Stream<DynamicTest> oakJcr() throws Exception {
    return run(Catalog.oakJcr(), Patterns.FOR_JCR, 1247);
  }

  @TestFactory
  Stream<DynamicTest> oakIt() throws Exception {
    return run(Catalog.oakIt(), Patterns.FOR_SPI, 126);
  }

  @AfterEach
  void closeSharedRepository() {
    if (repository != null) {
      repository.shutdown();
    }
    if (shared != null) {
      shared.close();
    }
  }

  private Stream<DynamicTest> run(List<Class<?>> classes, RuleSet rules, int passing)
      throws Exception {
    Stores.FIXTURE.use(() -> open(rules));
    shared = open(rules);
    repository = SharedRepository.start(shared.nodeStore());
    long bundledBefore = shared.bundledNodes();
    List<Outcome> outcomes = new ArrayList<>();
    classes.stream()
        .filter(test -> ONLY.matcher(test.getName()).find())
        .forEach(test -> outcomes.addAll(run(test)));

    List<DynamicTest> tests = new ArrayList<>();
    outcomes.forEach(outcome -> tests.add(outcome.report()));
    tests.add(dynamicTest("a new reader finds the same tree", shared::assertStored));
    if (ONLY.pattern().isEmpty()) {
      long bundled = shared.bundledNodes() - bundledBefore + Stores.FIXTURE.bundledNodes();
      long passed = outcomes.stream().filter(Outcome::passed).count();
      tests.add(dynamicTest("bundles were written", () -> assertThat(bundled).isPositive()));
      // A fault can also turn a test into one that gives up, or hide a class.
      tests.add(dynamicTest("no test dropped out", () -> assertThat(passed).isEqualTo(passing)));
    }
    return tests.stream();
  }

  private static List<Outcome> run(Class<?> test) {
    Instant start = Instant.now();
    List<Outcome> outcomes = Outcomes.of(test).stream().map(Suites::excuseRefusedName).toList();
    Stores.FIXTURE.disposeAll();
    long millis = Duration.between(start, Instant.now()).toMillis();
    System.out.printf("Ran %d tests of %s in %d ms%n", outcomes.size(), test.getName(), millis);
    outcomes.stream().filter(outcome -> !outcome.passed()).forEach(System.out::println);
    return outcomes;
  }

  /** See {@link OakSurrogateTest}. */
  private static Outcome excuseRefusedName(Outcome outcome) {
    boolean refused =
        outcome.name().startsWith(LONE_SURROGATES)
            && String.valueOf(outcome.failure()).contains("half a surrogate pair");
    return refused ? new Outcome(outcome.name(), null, "excluded: the name is refused") : outcome;
  }
}
