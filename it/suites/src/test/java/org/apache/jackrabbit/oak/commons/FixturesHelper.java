package org.apache.jackrabbit.oak.commons;

import java.util.Set;

/** Oak has moved this class since the release of oak-it that is run. Its answer is not used. */
public final class FixturesHelper {
  public enum Fixture {}

  private FixturesHelper() {}

  public static Set<Fixture> getFixtures() {
    return Set.of();
  }
}
