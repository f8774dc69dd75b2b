package org.bundlor.it.suites;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import junit.framework.Test;
import junit.framework.TestSuite;
import org.apache.jackrabbit.oak.OakBaseTest;
import org.apache.jackrabbit.oak.jcr.AbstractRepositoryTest;
import org.apache.jackrabbit.oak.jcr.binary.BinaryAccessTest;
import org.apache.jackrabbit.test.AbstractJCRTest;
import org.junit.platform.commons.support.ReflectionSupport;
import org.xml.sax.InputSource;

/** Finds the suites' classes, and Oak's known issues, in their jars. */
final class Catalog {
  private static final String OAK_JCR_POM = "/META-INF/maven/org.apache.jackrabbit/oak-jcr/pom.xml";

  /** The packages of the TCK that Oak's own build runs, below {@code api}. */
  private static final List<String> TCK_PACKAGES =
      List.of(
          "",
          ".lock",
          ".nodetype",
          ".observation",
          ".query",
          ".query.qom",
          ".retention",
          ".security",
          ".version",
          ".version.simple");

  private Catalog() {}

  static List<Class<?>> tck() {
    return TCK_PACKAGES.stream().map(Catalog::tckSuite).flatMap(Catalog::classesOf).toList();
  }

  static List<Class<?>> oakJcr() throws URISyntaxException {
    return testsIn(AbstractRepositoryTest.class, AbstractJCRTest.class).stream()
        // It builds a segment store of its own and takes no other.
        .filter(test -> test != BinaryAccessTest.class)
        .toList();
  }

  static List<Class<?>> oakIt() throws URISyntaxException {
    return testsIn(OakBaseTest.class);
  }

  /** The list that Oak's build hands to the TCK. */
  static String knownIssues() throws IOException, XPathExpressionException {
    try (var pom = Catalog.class.getResourceAsStream(OAK_JCR_POM)) {
      return XPathFactory.newDefaultInstance()
          .newXPath()
          .evaluate("//*[local-name()='known.issues']", new InputSource(pom));
    }
  }

  private static Test tckSuite(String subpackage) {
    try {
      Class<?> all = Class.forName("org.apache.jackrabbit.test.api" + subpackage + ".TestAll");
      return (Test) all.getMethod("suite").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The TCK has no suite api" + subpackage, e);
    }
  }

  private static Stream<Class<?>> classesOf(Test test) {
    return test instanceof TestSuite suite
        ? Collections.list(suite.tests()).stream().flatMap(Catalog::classesOf).distinct()
        : Stream.of(test.getClass());
  }

  /** The classes named {@code *Test} in the jar of the first base that extend any of them. */
  private static List<Class<?>> testsIn(Class<?>... bases) throws URISyntaxException {
    URI jar = bases[0].getProtectionDomain().getCodeSource().getLocation().toURI();
    return ReflectionSupport.streamAllClassesInClasspathRoot(
            URI.create("jar:" + jar + "!/"),
            test -> Stream.of(bases).anyMatch(base -> base.isAssignableFrom(test)),
            name -> name.endsWith("Test"))
        .filter(test -> !Modifier.isAbstract(test.getModifiers()))
        .sorted(Comparator.comparing(Class::getName))
        .toList();
  }
}
