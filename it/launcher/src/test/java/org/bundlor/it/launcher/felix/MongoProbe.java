package org.bundlor.it.launcher.felix;

import static org.ops4j.pax.exam.CoreOptions.bundle;

import java.io.IOException;
import java.util.Map;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;

/** Runs in a container that already has an older MongoDB driver. */
@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class MongoProbe extends ServicesProbe {
  /** Set and read outside the container. */
  static String uri;

  @Configuration
  public Option[] options() throws IOException {
    return ExamOptions.distribution(
        ExamOptions.newHome(),
        bundle(ExamOptions.OLDER_DRIVER.toUri().toString()).startLevel(1),
        ExamOptions.configuration("org.bundlor.MongoStore", Map.of("uri", uri)),
        ExamOptions.configuration("org.bundlor.MongoDownloader", Map.of("uri", uri)));
  }
}
