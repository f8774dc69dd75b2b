package org.bundlor.it.launcher.felix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.apache.felix.framework.FrameworkFactory;
import org.bundlor.launcher.felix.Distribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.launch.Framework;

class OlderDriverIT {
  @Test
  void withOnlyAnOlderDriverResolutionFailsAndNamesTheRange(@TempDir Path cache) throws Exception {
    Framework felix =
        new FrameworkFactory().newFramework(Map.of(Constants.FRAMEWORK_STORAGE, cache.toString()));
    felix.start();
    try {
      BundleContext context = felix.getBundleContext();
      context.installBundle(ExamOptions.OLDER_DRIVER.toUri().toString());
      for (int level = Distribution.FIRST_LEVEL; level <= Distribution.LAST_LEVEL; level++) {
        for (Path jar : ExamOptions.DISTRIBUTION.bundlesAt(level)) {
          if (!jar.getFileName().toString().matches("(bson|mongodb-driver)-.*")) {
            context.installBundle(jar.toUri().toString());
          }
        }
      }
      assertThat(Arrays.asList(context.getBundles()))
          .filteredOn(bundle -> bundle.getSymbolicName().matches("org\\.bundlor\\..*mongo"))
          .hasSize(2)
          .allSatisfy(
              bundle ->
                  assertThatThrownBy(bundle::start)
                      .isInstanceOf(BundleException.class)
                      .hasMessageContainingAll("com.mongodb", "version>=5.15"));
    } finally {
      felix.stop();
      felix.waitForStop(0);
    }
  }
}
