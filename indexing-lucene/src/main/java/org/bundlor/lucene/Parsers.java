package org.bundlor.lucene;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.jackrabbit.oak.plugins.index.search.IndexDefinition;
import org.apache.jackrabbit.oak.plugins.index.search.spi.binary.TikaParserConfig;
import org.apache.jackrabbit.oak.plugins.index.search.spi.editor.FulltextIndexEditorContext;
import org.apache.tika.config.TikaConfig;
import org.apache.tika.exception.TikaException;
import org.apache.tika.mime.MediaType;
import org.apache.tika.parser.AutoDetectParser;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.Parser;
import org.bundlor.api.BundlorException;
import org.xml.sax.SAXException;

/**
 * Tika as one configuration sets it up.
 *
 * @param types the media types that it takes text from
 * @param turnedOff those that the configuration passes over on purpose
 */
record Parsers(Parser parser, Set<MediaType> types, Set<MediaType> turnedOff) {
  /** Scientific data and place names, whose parsers need large libraries that we do not ship. */
  private static final Set<MediaType> NOT_SHIPPED =
      MediaType.set(
          "application/geotopic",
          "application/x-grib2",
          "application/x-hdf",
          "application/x-netcdf");

  /** With the definition's own configuration, or else with Oak's. */
  static Parsers of(IndexDefinition definition) {
    return load(definition.hasCustomTikaConfig() ? definition::getTikaConfig : Parsers::oakDefault);
  }

  static boolean areInstalled() {
    return load(Parsers::oakDefault).types().contains(MediaType.TEXT_PLAIN);
  }

  private static Parsers load(Supplier<InputStream> configuration) {
    try (InputStream forTika = configuration.get();
        InputStream forOak = configuration.get()) {
      Parser parser = new AutoDetectParser(new TikaConfig(forTika));
      Set<MediaType> types = new HashSet<>(parser.getSupportedTypes(new ParseContext()));
      Set<MediaType> turnedOff = TikaParserConfig.getNonIndexedMediaTypes(forOak);
      types.removeAll(turnedOff);
      types.removeAll(NOT_SHIPPED);
      return new Parsers(parser, types, turnedOff);
    } catch (IOException | TikaException | SAXException e) {
      throw new BundlorException("Cannot load Tika's configuration: " + e.getMessage(), e);
    }
  }

  private static InputStream oakDefault() {
    return FulltextIndexEditorContext.class.getResourceAsStream("tika-config.xml");
  }
}
