package org.bundlor.lucene;

import java.util.ArrayList;
import java.util.List;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.api.PropertyState;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.plugins.index.search.ExtractedTextCache;
import org.apache.jackrabbit.oak.plugins.index.search.IndexDefinition;
import org.apache.jackrabbit.oak.plugins.index.search.spi.binary.FulltextBinaryTextExtractor;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.tika.mime.MediaType;
import org.bundlor.lucene.Extraction.Outcome;
import org.bundlor.lucene.Extraction.Settings;
import org.jspecify.annotations.Nullable;

/**
 * Gives one index the text of its binaries. It selects them as Oak does. It replaces Oak's parsing,
 * which takes an outage of the blob store or a missing library for a corrupt document.
 */
final class TextExtractor extends FulltextBinaryTextExtractor {
  private final IndexDefinition definition;
  private final Extraction extraction;
  private final RecentTexts recent = new RecentTexts();
  private @Nullable Parsers parsers;

  TextExtractor(IndexDefinition definition, Extraction extraction) {
    super(new ExtractedTextCache(0, 0), definition, false);
    this.definition = definition;
    this.extraction = extraction;
  }

  /** Whether binaries with this {@code jcr:mimeType} are parsed. Any thread may ask. */
  boolean reads(@Nullable String mimeType) {
    MediaType type = mediaType(mimeType);
    return type != null && parsers().types().contains(type);
  }

  @Override
  public List<String> newBinary(PropertyState property, NodeState node, String path) {
    String mimeType = node.getString("jcr:mimeType");
    List<String> texts = new ArrayList<>();
    if (!reads(mimeType)) {
      MediaType type = mediaType(mimeType);
      if (type != null && !parsers().turnedOff().contains(type)) {
        extraction.unparsed().add(path, type);
      }
      return texts;
    }
    Settings settings =
        new Settings(
            parsers().parser(),
            definition.getTikaMappedMimeType(mimeType),
            property.getName().equals("jcr:data") ? node.getString("jcr:encoding") : null,
            definition.getMaxExtractLength());
    for (Blob blob : property.getValue(Type.BINARIES)) {
      String identity = blob.getContentIdentity();
      Outcome outcome =
          identity == null
              ? extraction.extract(blob, settings, path)
              : recent.get(identity, settings, () -> extraction.extract(blob, settings, path));
      if (outcome.failure() == null) {
        texts.add(outcome.text());
      } else {
        extraction.omissions().add(path, "indexed without its text: " + outcome.failure());
      }
    }
    return texts;
  }

  private @Nullable MediaType mediaType(@Nullable String mimeType) {
    return mimeType == null ? null : MediaType.parse(definition.getTikaMappedMimeType(mimeType));
  }

  private synchronized Parsers parsers() {
    if (parsers == null) {
      parsers = Parsers.of(definition);
    }
    return parsers;
  }
}
