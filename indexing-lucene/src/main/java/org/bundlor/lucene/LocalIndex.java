package org.bundlor.lucene;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.plugins.index.IndexUpdateCallback;
import org.apache.jackrabbit.oak.plugins.index.lucene.directory.FSDirectoryFactory;
import org.apache.jackrabbit.oak.plugins.index.lucene.writer.LuceneIndexWriterConfig;
import org.apache.jackrabbit.oak.spi.filter.PathFilter;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.index.IndexDefinition;
import org.bundlor.api.prefetch.BinaryDemand;

/** One index while it is built on local disk. Nodes may come in any order. */
final class LocalIndex implements BinaryDemand, Closeable {
  private final String indexPath;
  private final String owner;
  private final NodeBuilder definition;
  private final IndexContext context;
  private final OmissionLog omissions;
  private final PathFilter filter;
  private final boolean extractsText;

  LocalIndex(
      IndexDefinition source,
      NodeState checkpointRoot,
      Path directory,
      double bufferMiB,
      Extraction extraction) {
    indexPath = source.path();
    owner = source.owner();
    definition = Definitions.bare(source.node()).builder();
    omissions = extraction.omissions();
    context =
        new IndexContext(
            checkpointRoot,
            definition,
            new OutOfBand(indexPath, true),
            IndexUpdateCallback.NOOP,
            new FSDirectoryFactory(directory.toFile()),
            new LuceneIndexWriterConfig(bufferMiB),
            extraction);
    context.enableReindexMode();
    filter = context.getDefinition().getPathFilter();
    extractsText = DefinitionCheck.extractsText(context.getDefinition());
    // Oak creates it on first use, which must not be on a prefetch thread.
    var unused = context.getTextExtractor();
  }

  @Override
  public String indexPath() {
    return indexPath;
  }

  boolean includes(String path) {
    return org.bundlor.api.flatfile.PathFilter.contains(owner, path)
        && filter.filter(belowOwner(path)) == PathFilter.Result.INCLUDE;
  }

  @Override
  public boolean covers(String path, Map<String, PropertyState> properties) {
    PropertyState mimeType = properties.get("jcr:mimeType");
    return extractsText
        && includes(path)
        && mimeType != null
        && mimeType.getType().equals(Type.STRING)
        && context.getTextExtractor().reads(mimeType.getValue(Type.STRING));
  }

  /** Adds the document of an included node, if a rule gives it one. */
  void add(String path, NodeState node) throws IOException {
    var rule = context.getDefinition().getApplicableIndexingRule(node);
    if (rule == null) {
      return;
    }
    try {
      var document =
          context.newDocumentMaker(rule, belowOwner(path)).makeDocument(node, false, List.of());
      if (document != null) {
        context.getWriter().updateDocument(belowOwner(path), document);
        context.incIndexedNodes();
      }
    } catch (IllegalArgumentException e) {
      // As in Oak, a value that Lucene cannot hold costs one node and not the index.
      omissions.add(path, "left out of %s: %s".formatted(indexPath, e.getMessage()));
    }
  }

  long documents() {
    return context.getIndexedNodes();
  }

  /** The definition with what indexing added to it, such as which facets have several values. */
  IndexDefinition definition() {
    return new IndexDefinition(indexPath, definition.getNodeState());
  }

  @Override
  public void close() throws IOException {
    context.closeWriter();
  }

  private String belowOwner(String path) {
    if (owner.equals("/")) {
      return path;
    }
    return path.equals(owner) ? "/" : path.substring(owner.length());
  }
}
