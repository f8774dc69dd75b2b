package org.bundlor.lucene;

import java.util.List;
import org.apache.jackrabbit.oak.api.Tree;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.apache.jackrabbit.oak.plugins.index.lucene.util.LuceneIndexDefinitionBuilder;
import org.apache.jackrabbit.oak.spi.lifecycle.RepositoryInitializer;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;

/**
 * Gives a new repository its full-text index on {@code nt:file}: a file is found by its name and
 * its text. It must run after Oak's initial content.
 */
public final class FileIndex implements RepositoryInitializer {
  public static final String PATH = "/oak:index/files";

  private static final long MAX_CHARACTERS = 10_000_000;

  /** Text for which Tika has a media type but no parser, and which Oak would pass over. */
  private static final List<String> PLAIN_TEXT_TYPES =
      List.of(
          "application/javascript",
          "application/json",
          "application/x-sh",
          "application/x-tex",
          "text/css",
          "text/markdown",
          "text/tab-separated-values",
          "text/troff",
          "text/x-asciidoc",
          "text/x-diff",
          "text/x-log",
          "text/x-python",
          "text/x-rst",
          "text/x-web-markdown",
          "text/x-yaml");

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
    for (String type : PLAIN_TEXT_TYPES) {
      Tree mapping = index.getBuilderTree();
      for (String name : PathUtils.elements("tika/mimeTypes/" + type)) {
        mapping = mapping.hasChild(name) ? mapping.getChild(name) : mapping.addChild(name);
        mapping.setProperty("jcr:primaryType", "nt:unstructured", Type.NAME);
      }
      mapping.setProperty("mappedType", "text/plain");
    }
    // By default Oak would find only a document's first 10,000 words.
    index.getBuilderTree().setProperty("maxFieldLength", -1L);
    index.getBuilderTree().getChild("tika").setProperty("maxExtractLength", MAX_CHARACTERS);
    Definitions.put(root, PATH, index.build());
  }
}
