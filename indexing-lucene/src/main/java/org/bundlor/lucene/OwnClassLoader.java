package org.bundlor.lucene;

/**
 * Makes this bundle's class loader the thread's, until closed. Lucene finds its codecs and
 * analyzers through that one, and must not meet those of another copy of itself.
 */
final class OwnClassLoader implements AutoCloseable {
  private final ClassLoader previous = Thread.currentThread().getContextClassLoader();

  OwnClassLoader() {
    Thread.currentThread().setContextClassLoader(OwnClassLoader.class.getClassLoader());
  }

  @Override
  public void close() {
    Thread.currentThread().setContextClassLoader(previous);
  }
}
