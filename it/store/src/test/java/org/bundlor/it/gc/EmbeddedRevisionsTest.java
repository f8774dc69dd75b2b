package org.bundlor.it.gc;

class EmbeddedRevisionsTest extends RevisionsContract {
  @Override
  Site open() {
    return Site.embedded(directory);
  }
}
