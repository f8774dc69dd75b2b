package org.bundlor.it.launcher.felix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.runner.JUnitCore;
import org.junit.runner.Result;

/** Runs the probes, because pax-exam needs JUnit 4, which cannot carry the tag {@code mongo}. */
class FelixIT {
  @Test
  void onTheEmbeddedStore() {
    run(EmbeddedProbe.class);
  }

  @Test
  @Tag("mongo")
  void onMongo() {
    try (TestMongo mongo = TestMongo.fresh()) {
      MongoProbe.uri = mongo.uri();
      run(MongoProbe.class);
    }
  }

  private static void run(Class<? extends ServicesProbe> probe) {
    Result result = JUnitCore.runClasses(probe);
    assertAll(
        result.getFailures().stream()
            .map(
                failure ->
                    () -> {
                      throw new AssertionError(failure.toString(), failure.getException());
                    }));
    assertThat(result.getRunCount()).isPositive();
  }
}
