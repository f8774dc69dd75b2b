package org.bundlor.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.jcr.Node;
import javax.jcr.RepositoryException;
import javax.jcr.Session;
import org.apache.jackrabbit.commons.JcrUtils;
import org.apache.jackrabbit.commons.cnd.CndImporter;
import org.apache.jackrabbit.commons.cnd.ParseException;

/** Seeded assets and documents. Each tells of one animal in one place. */
final class SampleContent {
  static final String ROOT = "/content";
  static final int ASSETS = 200;
  static final int DOCUMENTS = 50;
  static final List<String> ASSET_PATTERN =
      List.of(
          "jcr:content/metadata",
          "jcr:content/renditions",
          "jcr:content/renditions/**",
          "jcr:content");

  private static final String UNSTRUCTURED = "nt:unstructured";
  private static final String NODE_TYPES =
      """
      <app = 'urn:bundlor:demo'>
      [app:Asset] > nt:hierarchyNode
        + jcr:content (nt:base) = nt:unstructured
      """;
  private static final List<String> ANIMALS =
      List.of("heron", "otter", "lynx", "puffin", "badger", "ibex", "marten", "osprey", "beaver");
  private static final List<String> PLACES = List.of("coast", "moor", "forest", "valley", "marsh");
  private static final List<String> FILLER =
      List.of("dawn", "mist", "track", "water", "stone", "wind", "reed", "light", "path", "rain");

  /** Enough that a text is too long to be inlined in its id, and so has to be fetched. */
  private static final int FILLER_WORDS = 1000;

  private final Session session;
  private final Random random = new Random(1);

  SampleContent(Session session) {
    this.session = session;
  }

  void defineAssetType() throws RepositoryException, IOException, ParseException {
    CndImporter.registerNodeTypes(new StringReader(NODE_TYPES), session);
    session
        .getNode("/jcr:system")
        .addNode("documentstore", UNSTRUCTURED)
        .addNode("bundlor")
        .addNode("app:Asset")
        .setProperty("pattern", ASSET_PATTERN.toArray(String[]::new));
    session.save();
  }

  void write() throws RepositoryException {
    Node content = JcrUtils.getOrCreateByPath(ROOT, "nt:folder", session);
    Node assets = content.addNode("assets", "nt:folder");
    for (int i = 1; i <= ASSETS; i++) {
      addAsset(assets.addNode("sighting-" + i, "app:Asset"));
    }
    Node documents = content.addNode("documents", "nt:folder");
    for (int i = 1; i <= DOCUMENTS; i++) {
      String page = "<html><body><p>" + story(pick(PLACES)) + "</p></body></html>";
      addFile(documents, "report-" + i + ".html", "text/html", page);
    }
    session.save();
  }

  private void addAsset(Node asset) throws RepositoryException {
    String place = pick(PLACES);
    Node content = asset.addNode("jcr:content");
    Node metadata = content.addNode("metadata");
    metadata.setProperty("place", place);
    metadata.addNode("xmp").addNode("1").setProperty("camera", "trail " + random.nextInt(10));
    content.addNode("comments").setProperty("count", 0);
    Node renditions = content.addNode("renditions", "nt:folder");
    addFile(renditions, "original", "text/plain", story(place));
    addFile(renditions, "summary.txt", "text/plain", "A sighting on the " + place);
    addFile(renditions, "thumbnail.svg", "image/svg+xml", "<svg/>");
  }

  private String story(String place) {
    String filler =
        Stream.generate(() -> pick(FILLER)).limit(FILLER_WORDS).collect(Collectors.joining(" "));
    return "We saw one %s on the %s. %s".formatted(pick(ANIMALS), place, filler);
  }

  private String pick(List<String> words) {
    return words.get(random.nextInt(words.size()));
  }

  private static void addFile(Node parent, String name, String mimeType, String text)
      throws RepositoryException {
    JcrUtils.putFile(parent, name, mimeType, new ByteArrayInputStream(text.getBytes(UTF_8)));
  }
}
