package org.bundlor.impl.cluster;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import org.bundlor.api.BundlorException;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Commits;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.Revision;
import org.bundlor.format.Write;
import org.bundlor.impl.checkpoint.StoredCheckpoints;

/** Finds, checks and creates the repository in a document store. */
public final class Repositories {
  private static final String VERSION_ID = "version";
  private static final String VERSION_FIELD = "_v";
  private static final String VERSION = "1.8.0";

  /** Oak's limit too. Revisions are timestamps, and leases compare clocks. */
  private static final Duration MAX_CLOCK_DIFFERENCE = Duration.ofSeconds(2);

  private Repositories() {}

  public static boolean exists(DocumentStore store) {
    return store.find(Table.NODES, Ids.ROOT) != null;
  }

  /** The root's document, as it is stored now. */
  public static Document root(DocumentStore store) {
    Document root = store.find(Table.NODES, Ids.ROOT);
    if (root == null) {
      throw missing(store);
    }
    return root;
  }

  static BundlorException missing(DocumentStore store) {
    return new BundlorException(
        "There is no repository in %s. Check the store's name, or create one by importing files."
            .formatted(store.location()));
  }

  /** Refuses a format that is too new to read. */
  public static void checkReadable(DocumentStore store) {
    String version = versionOf(store);
    if (compare(version, VERSION) > 0) {
      throw new BundlorException(
          "The repository in %s has format %s, and this Bundlor reads up to %s. Upgrade Bundlor."
              .formatted(store.location(), version, VERSION));
    }
  }

  /** Checks everything that must hold before a member writes, and writes nothing. */
  static void checkWritable(DocumentStore store) {
    checkReadable(store);
    String version = versionOf(store);
    if (compare(version, VERSION) < 0) {
      throw new BundlorException(
          ("The repository in %s has format %s and can only be read. Upgrade it to %s first, with"
                  + " oak-run's unlockUpgrade and a current Oak.")
              .formatted(store.location(), version, VERSION));
    }
    long sent = System.currentTimeMillis();
    long server = store.currentTimeMillis();
    long received = System.currentTimeMillis();
    if (Math.max(sent - server, server - received) > MAX_CLOCK_DIFFERENCE.toMillis()) {
      throw new BundlorException(
          ("This host's clock says %s, but that of %s says %s. They may differ by %d s at most;"
                  + " synchronise them. Nothing was written.")
              .formatted(
                  Instant.ofEpochMilli(received),
                  store.location(),
                  Instant.ofEpochMilli(server),
                  MAX_CLOCK_DIFFERENCE.toSeconds()));
    }
  }

  /** Creates the root, unless another member is quicker. */
  static void create(DocumentStore store, Revision revision) {
    store.prepare();
    store.write(Table.SETTINGS, Write.insert(VERSION_ID).set(VERSION_FIELD, VERSION));
    // Oak's read-only tools fail on a repository without this document.
    store.write(Table.SETTINGS, Write.insert(StoredCheckpoints.ID));
    String key = revision.toString();
    String member = Revision.memberKey(revision.clusterId());
    store.write(
        Table.NODES,
        Write.insert(Ids.ROOT)
            .setEntry(Fields.DELETED, key, "false")
            .setEntry(Fields.REVISIONS, key, Commits.COMMITTED)
            .setEntry(Fields.LAST_REV, member, key)
            .setEntry(Fields.SWEEP_REV, member, key)
            .set(Fields.MODIFIED, Fields.modifiedAt(revision.timestamp())));
  }

  private static String versionOf(DocumentStore store) {
    Document marker = store.find(Table.SETTINGS, VERSION_ID);
    String version = marker == null ? null : marker.string(VERSION_FIELD);
    return version == null ? VERSION : version;
  }

  private static int compare(String one, String other) {
    return Arrays.compare(numbers(one), numbers(other));
  }

  private static int[] numbers(String version) {
    return Arrays.stream(version.split("\\.")).mapToInt(Integer::parseInt).toArray();
  }
}
