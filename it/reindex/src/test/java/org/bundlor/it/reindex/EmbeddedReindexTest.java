package org.bundlor.it.reindex;

import java.nio.file.Path;

class EmbeddedReindexTest extends ReindexContract {
  @Override
  Site open(Path folder) {
    return Site.embedded(folder);
  }
}
