package org.bundlor.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeStore;

/**
 * Seeded digital assets. An asset's content depends only on the seed and its number. It has 13
 * nodes; under {@link #RULES} they make four documents, which are starred here:
 *
 * <pre>
 * asset*                       app:Asset
 *   jcr:content
 *     metadata                 20 properties
 *       xmp*
 *         1*
 *     renditions
 *       original, thumbnail.png, web.jpg      nt:file, each with a jcr:content
 *     comments*
 * </pre>
 *
 * @param binaryBytes the size of the text in each original's {@code jcr:data}; 0 for no binaries
 */
public record Assets(long seed, int binaryBytes) {
  public static final String TYPE = "app:Asset";
  public static final List<String> PATTERNS =
      List.of(
          "jcr:content/metadata",
          "jcr:content/renditions",
          "jcr:content/renditions/**",
          "jcr:content");

  /** The rule for assets, and the default one for files. */
  public static final Map<String, List<String>> RULES =
      Map.of(TYPE, PATTERNS, "nt:file", List.of("jcr:content"));

  /** Declares the type, for use through JCR and in queries. */
  public static final String CND =
      """
      <app = 'urn:bundlor:test:app'>
      [app:Asset] > nt:hierarchyNode
        + jcr:content (nt:base) = nt:unstructured
      """;

  public static final String ROOT = "/content/dam";
  public static final int NODES = 13;
  public static final int BUNDLED_DOCUMENTS = 4;
  public static final int PER_FOLDER = 100;
  public static final List<String> WORDS =
      List.of(
          ("amber anchor autumn basalt beacon birch canyon cedar copper delta dune ember fjord"
                  + " forest glacier granite harbour heron island jasper lagoon lantern meadow"
                  + " mosaic nectar orchard pebble prairie quartz ridge river saffron summit"
                  + " thistle tundra valley velvet willow winter zephyr")
              .split(" ", -1));

  private static final List<String> RENDITIONS = List.of("original", "thumbnail.png", "web.jpg");
  private static final String UNSTRUCTURED = "nt:unstructured";

  /** Assets without binaries. */
  public Assets(long seed) {
    this(seed, 0);
  }

  /** Where {@link #add} puts an asset, such as {@code /content/dam/f0012/a001234.jpg}. */
  public static String path(int number) {
    return "%s/f%04d/a%06d.jpg".formatted(ROOT, number / PER_FOLDER, number);
  }

  /** Ids that cut the documents of this many assets into two halves at each depth. */
  public static List<String> shardBounds(int count) {
    return IntStream.rangeClosed(4, 8).mapToObj(depth -> depth + ":" + path(count / 2)).toList();
  }

  /** Commits the assets numbered from 0 up to the count, a folder at a time. */
  public void populate(NodeStore store, int count) {
    populate(store, 0, count, PER_FOLDER);
  }

  /** Commits the assets numbered in [from, to). */
  public void populate(NodeStore store, int from, int to, int perCommit) {
    for (int next = from; next < to; next += perCommit) {
      int first = next;
      OakStores.commit(
          store,
          root -> {
            for (int number = first; number < Math.min(to, first + perCommit); number++) {
              add(root, number);
            }
          });
    }
  }

  /** Adds an asset at its {@link #path}, with any missing folders, and returns its builder. */
  public NodeBuilder add(NodeBuilder root, int number) {
    String path = path(number);
    NodeBuilder folder = root;
    for (String name : PathUtils.elements(PathUtils.getParentPath(path))) {
      folder = folder.hasChildNode(name) ? folder.child(name) : typed(folder, name, "nt:folder");
    }
    return add(folder, PathUtils.getName(path), number);
  }

  /** Adds an asset under any parent and name, and returns its builder. */
  public NodeBuilder add(NodeBuilder parent, String name, int number) {
    var random = new SplittableRandom(new SplittableRandom(seed).nextLong() + number);
    NodeBuilder asset = typed(parent, name, TYPE);
    asset.setProperty("jcr:created", date(random), Type.DATE);
    asset.setProperty("jcr:createdBy", "admin");

    NodeBuilder content = typed(asset, "jcr:content", UNSTRUCTURED);
    content.setProperty("jcr:lastModified", date(random), Type.DATE);
    content.setProperty("status", random.nextInt(10) == 0 ? "draft" : "published");
    content.setProperty(":childOrder", List.of("metadata", "renditions", "comments"), Type.NAMES);

    NodeBuilder metadata = typed(content, "metadata", UNSTRUCTURED);
    describe(metadata, number, random);
    NodeBuilder xmp = typed(metadata, "xmp", UNSTRUCTURED);
    xmp.setProperty("toolkit", words(random, 2));
    typed(xmp, "1", UNSTRUCTURED)
        .setProperty("action", "saved")
        .setProperty("when", date(random), Type.DATE);

    NodeBuilder renditions = typed(content, "renditions", "nt:folder");
    for (String rendition : RENDITIONS) {
      NodeBuilder file = typed(renditions, rendition, "nt:file");
      file.setProperty("jcr:created", date(random), Type.DATE);
      NodeBuilder resource = typed(file, "jcr:content", "oak:Unstructured");
      resource.setProperty("jcr:lastModified", date(random), Type.DATE);
      boolean hasText = binaryBytes > 0 && rendition.equals("original");
      resource.setProperty("jcr:mimeType", hasText ? "text/plain" : "image/jpeg");
      if (hasText) {
        resource.setProperty("jcr:data", text(resource, number, random));
      }
    }
    typed(content, "comments", UNSTRUCTURED).setProperty("latest", words(random, 8));
    return asset;
  }

  private static void describe(NodeBuilder metadata, int number, SplittableRandom random) {
    metadata.setProperty("title", "Asset " + number + " " + words(random, 3));
    metadata.setProperty("description", words(random, 24));
    metadata.setProperty(
        "tags", Stream.generate(() -> words(random, 1)).limit(4).toList(), Type.STRINGS);
    metadata.setProperty("format", "image/jpeg");
    metadata.setProperty("documentId", new UUID(random.nextLong(), random.nextLong()).toString());
    metadata.setProperty("number", (long) number);
    metadata.setProperty("width", random.nextLong(640, 8000));
    metadata.setProperty("height", random.nextLong(480, 6000));
    metadata.setProperty("size", random.nextLong(10_000, 20_000_000));
    metadata.setProperty("latitude", random.nextInt(-9000, 9000) / 100.0);
    metadata.setProperty("longitude", random.nextInt(-18000, 18000) / 100.0);
    metadata.setProperty("licensed", random.nextBoolean());
    metadata.setProperty("captured", date(random), Type.DATE);
    for (String name :
        List.of("creator", "rights", "camera", "lens", "city", "campaign", "credit")) {
      metadata.setProperty(name, words(random, 2));
    }
  }

  /** Starts with a word that no other asset has: {@code asset17} in number 17. */
  private Blob text(NodeBuilder owner, int number, SplittableRandom random) {
    var text = new StringBuilder("asset" + number);
    while (text.length() < binaryBytes) {
      text.append(' ').append(WORDS.get(random.nextInt(WORDS.size())));
    }
    try {
      return owner.createBlob(
          new ByteArrayInputStream(text.toString().getBytes(UTF_8), 0, binaryBytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static NodeBuilder typed(NodeBuilder parent, String name, String type) {
    return parent.child(name).setProperty("jcr:primaryType", type, Type.NAME);
  }

  public static String words(SplittableRandom random, int count) {
    return random.ints(count, 0, WORDS.size()).mapToObj(WORDS::get).collect(joining(" "));
  }

  /** JCR dates need the milliseconds, which Instant prints only when they are not zero. */
  private static String date(SplittableRandom random) {
    long second = random.nextLong(1_500_000_000L, 1_700_000_000L);
    return Instant.ofEpochSecond(second).plusMillis(random.nextInt(1, 1000)).toString();
  }
}
