package org.bundlor.launcher.felix;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The bundles that the launcher's POM lists, and the settings that they need whatever the store.
 *
 * @param directory holds one folder of bundles for each start level
 */
public record Distribution(Path directory) {
  /** The level of logging and ConfigAdmin, at which the other bundles are configured. */
  public static final int FIRST_LEVEL = 1;

  public static final int LAST_LEVEL = 3;

  /** Configurations by PID. */
  public static final Map<String, Map<String, Object>> CONFIGURATIONS =
      Map.of(
          "org.apache.jackrabbit.oak.jcr.osgi.RepositoryManager",
          Map.of(),
          // Otherwise a repository made in the container would accept admin/admin.
          "org.apache.jackrabbit.oak.security.user.UserConfigurationImpl",
          Map.of("omitAdminPw", true),
          "org.apache.sling.commons.scheduler.impl.QuartzScheduler",
          Map.of("allowedPoolNames", new String[] {"oak"}));

  /** The distribution that the build put beside the running jar. */
  public static Distribution besideLauncher() {
    var jar = Distribution.class.getProtectionDomain().getCodeSource().getLocation();
    return new Distribution(Path.of(URI.create(jar.toString())).resolveSibling("bundles"));
  }

  public List<Path> bundlesAt(int startLevel) {
    try (Stream<Path> jars = Files.list(directory.resolve(Integer.toString(startLevel)))) {
      return jars.sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path demoBundle() {
    return directory.resolve("demo/bundlor-demo.jar");
  }
}
