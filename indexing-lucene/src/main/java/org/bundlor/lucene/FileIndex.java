package org.bundlor.lucene;

import org.apache.jackrabbit.oak.plugins.index.lucene.util.LuceneIndexDefinitionBuilder;
import org.apache.jackrabbit.oak.spi.lifecycle.RepositoryInitializer;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;

/**
 * Gives a new repository its full-text index on {@code nt:file}: a file is found by its name and
 * its text. It must run after Oak's initial content.
 */
public final class FileIndex implements RepositoryInitializer {
  public static final String PATH = "/oak:index/files";

  @Override
  public void initialize(NodeBuilder root) {
    if (Definitions.at(root, PATH).exists()) {
      return;
    }
    LuceneIndexDefinitionBuilder index = new LuceneIndexDefinitionBuilder();
    index.async("async").evaluatePathRestrictions().excludedPaths("/jcr:system");
    index.aggregateRule("nt:file").include("jcr:content");
    var rule = index.indexRule("nt:file").indexNodeName();
    rule.property("mimeType", "jcr:content/jcr:mimeType").propertyIndex();
    rule.property("lastModified", "jcr:content/jcr:lastModified").ordered("Date");
    Definitions.put(root, PATH, index.build());
  }
}
