package org.bundlor.impl.gc;

import java.nio.file.Files;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.Stream;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.apache.jackrabbit.oak.spi.blob.GarbageCollectableBlobStore;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.format.Revision;
import org.bundlor.impl.checkpoint.StoredCheckpoints;
import org.bundlor.impl.cluster.MemberEntry;
import org.bundlor.impl.cluster.Repositories;

/**
 * Removes the binaries that no revision of any document holds. Collect revisions first, or it finds
 * little. It takes no lease.
 *
 * <p>A data store must have the repository {@linkplain DataStoreShare#claim registered}. Any other
 * blob store must be the repository's alone.
 */
public final class BlobCollector {
  /** A running member stores a binary before it saves the node, and nothing shows that it will. */
  private static final Duration MIN_AGE_BESIDE_MEMBERS = Duration.ofHours(1);

  /** Something to do with Oak's collector. */
  interface Use<T> {
    T apply(MarkAndSweep collector) throws Exception;
  }

  private final DocumentStore documents;
  private final BlobStore blobs;

  public BlobCollector(DocumentStore documents, BlobStore blobs) {
    this.documents = documents;
    this.blobs = blobs;
  }

  /**
   * Removes unused binaries that were stored more than {@code olderThan} ago. If other repositories
   * have yet to list theirs, it only leaves this one's list for them.
   */
  public BlobReport collect(Duration olderThan, boolean dryRun, Progress progress) {
    return use(
        olderThan,
        progress,
        collector -> {
          if (dryRun) {
            collector.count();
          } else {
            collector.collectGarbage(false, true);
          }
          return collector.report();
        });
  }

  /** Refuses a data store that the repository is not registered in, as a collection would. */
  public void requireOwnStore() {
    DataStoreShare.of(documents, blobs);
  }

  <T> T use(Duration olderThan, Progress progress, Use<T> use) {
    if (olderThan.isNegative()) {
      throw new IllegalArgumentException("The age must not be negative, but is " + olderThan);
    }
    if (!(blobs instanceof GarbageCollectableBlobStore collectable)) {
      throw new BundlorException("This kind of blob store cannot remove binaries: " + blobs);
    }
    Repositories.checkReadable(documents);
    // Without a repository, every binary would count as unused.
    Repositories.root(documents);
    DataStoreShare share = DataStoreShare.of(documents, blobs);
    BlobReferences references = new BlobReferences(documents, blobs, progress);
    Duration age = safeAge(olderThan);
    try (var collector =
        new MarkAndSweep(
            references, collectable, share, age, Files.createTempDirectory("bundlor-gc-"))) {
      return use.apply(collector);
    } catch (BundlorException e) {
      throw e;
    } catch (Exception e) {
      throw new BundlorException(
          "The collection of binaries failed, and has removed none that is in use: " + e, e);
    }
  }

  private Duration safeAge(Duration asked) {
    long now = documents.currentTimeMillis();
    if (MemberEntry.all(documents).stream().noneMatch(member -> member.isLive(now))) {
      return asked;
    }
    // An indexing run can take days from its checkpoint to the commit of its index files.
    Stream<Duration> checkpointAges =
        new StoredCheckpoints(documents)
            .list().stream()
                .filter(checkpoint -> checkpoint.expires().toEpochMilli() >= now)
                .map(checkpoint -> Revision.parse(checkpoint.name()).timestamp())
                .map(created -> Duration.ofMillis(now - created));
    return Stream.concat(Stream.of(asked, MIN_AGE_BESIDE_MEMBERS), checkpointAges)
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }
}
