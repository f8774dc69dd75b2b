package org.bundlor.impl;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.apache.jackrabbit.oak.spi.commit.CommitHook;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.commit.Observable;
import org.apache.jackrabbit.oak.spi.commit.Observer;
import org.apache.jackrabbit.oak.spi.state.Clusterable;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.api.BundlorException;
import org.bundlor.api.bundling.BundlingRules;
import org.bundlor.api.bundling.NodeLocation;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.api.store.Checkpoints;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.format.FormatException;
import org.bundlor.format.Ids;
import org.bundlor.format.RevisionVector;
import org.bundlor.impl.checkpoint.StoredCheckpoints;
import org.bundlor.impl.cluster.ClusterView;
import org.bundlor.impl.cluster.Follower;
import org.bundlor.impl.cluster.MemberEntry;
import org.bundlor.impl.cluster.Pause;
import org.bundlor.impl.cluster.Repositories;
import org.bundlor.impl.commit.LaneMove;
import org.bundlor.impl.commit.Layouts;
import org.bundlor.impl.commit.Rebase;
import org.bundlor.impl.journal.View;
import org.bundlor.impl.state.Head;
import org.bundlor.impl.state.Reader;
import org.bundlor.impl.state.RootBuilder;
import org.bundlor.impl.state.StoredState;
import org.jspecify.annotations.Nullable;

/**
 * Oak's node store on a {@link DocumentStore}. Any thread may use it. Closing it leaves the
 * document store and the blob store open.
 */
public final class BundlorNodeStore implements NodeStore, Observable, Clusterable, AutoCloseable {
  private static final Duration MAX_WAIT_FOR_CHECKPOINT = Duration.ofMinutes(1);

  private final DocumentStore documents;
  private final Reader reader;
  private final Head head;
  private final Checkpoints checkpoints;
  private final @Nullable Member member;
  private final Runnable closer;
  private final MergeMeter merges = new MergeMeter();

  private BundlorNodeStore(
      DocumentStore documents, Reader reader, Head head, @Nullable Member member, Runnable closer) {
    this.documents = documents;
    this.reader = reader;
    this.head = head;
    this.member = member;
    this.closer = closer;
    checkpoints =
        new StoredCheckpoints(documents, member == null ? head::revisions : member::publish);
  }

  /** Joins the cluster as a writer. In an empty store it creates a repository with a bare root. */
  public static BundlorNodeStore open(
      DocumentStore documents, BlobStore blobs, BundlingRules rules, StoreSettings settings) {
    Member member = Member.join(documents, blobs, rules, settings);
    return new BundlorNodeStore(
        member.store(), member.reader(), member.head(), member, member::close);
  }

  /**
   * Follows what the members publish, without a lease. It writes nothing but the checkpoints that
   * it is asked for.
   */
  public static BundlorNodeStore openReadOnly(
      DocumentStore documents, BlobStore blobs, StoreSettings settings) {
    Repositories.checkReadable(documents);
    Reader reader = new Reader(documents, blobs, 0, settings.cacheBytes());
    Head head = Follower.start(documents, reader);
    Background background = new Background(() -> false);
    Follower follower =
        new Follower(documents, reader, head, settings.journalProperties(), published -> {});
    background.every(settings.syncInterval(), "follow", follower::follow);
    return new BundlorNodeStore(documents, reader, head, null, background::close);
  }

  @Override
  public NodeState getRoot() {
    if (member != null) {
      member.store().lease().check();
    }
    return head.root();
  }

  @Override
  public NodeState merge(NodeBuilder builder, CommitHook hook, CommitInfo info)
      throws CommitFailedException {
    RootBuilder root = RootBuilder.of(builder, reader);
    if (member == null) {
      throw new CommitFailedException(
          CommitFailedException.UNSUPPORTED, 1, "The node store was opened read-only");
    }
    long start = System.nanoTime();
    try {
      NodeState merged = member.merger().merge(root, hook, info);
      merges.merged(System.nanoTime() - start);
      return merged;
    } catch (CommitFailedException e) {
      merges.failed();
      throw e;
    }
  }

  @Override
  public NodeState rebase(NodeBuilder builder) {
    RootBuilder root = RootBuilder.of(builder, reader);
    if (member != null) {
      return member.merger().rebase(root);
    }
    NodeState base = head.root();
    root.reset(base, Rebase.replay(root.getBaseState(), root.getNodeState(), base));
    return root.getNodeState();
  }

  @Override
  public NodeState reset(NodeBuilder builder) {
    RootBuilder root = RootBuilder.of(builder, reader);
    StoredState base = head.root();
    if (member == null) {
      root.reset(base);
    } else {
      member.merger().reset(root, base);
    }
    return base;
  }

  @Override
  public Blob createBlob(InputStream stream) throws IOException {
    return reader.blobs().create(stream);
  }

  @Override
  public @Nullable Blob getBlob(String reference) {
    return reader.blobs().byReference(reference);
  }

  @Override
  public String checkpoint(long lifetime, Map<String, String> properties) {
    return checkpoints.create(Duration.ofMillis(lifetime), properties).name();
  }

  @Override
  public String checkpoint(long lifetime) {
    return checkpoint(lifetime, Map.of());
  }

  @Override
  public Map<String, String> checkpointInfo(String name) {
    return checkpoints.find(name).map(Checkpoint::properties).orElse(Map.of());
  }

  @Override
  public Iterable<String> checkpoints() {
    Instant now = Instant.now();
    return checkpoints.list().stream()
        .filter(checkpoint -> checkpoint.expires().isAfter(now))
        .map(Checkpoint::name)
        .toList();
  }

  @Override
  public @Nullable NodeState retrieve(String name) {
    return checkpoints.find(name).map(this::rootAt).orElse(null);
  }

  @Override
  public boolean release(String name) {
    checkpoints.release(name);
    return true;
  }

  @Override
  public Closeable addObserver(Observer observer) {
    return head.addObserver(observer);
  }

  /** The cluster id; 0 if the store is read-only. */
  @Override
  public String getInstanceId() {
    return Integer.toString(clusterId());
  }

  @Override
  public String getVisibilityToken() {
    return head.revisions().toString();
  }

  @Override
  public boolean isVisible(String token, long maxWaitMillis) throws InterruptedException {
    try {
      if (!token.isEmpty()) {
        return head.await(RevisionVector.parse(token), Duration.ofMillis(maxWaitMillis));
      }
    } catch (FormatException e) {
      throw new IllegalArgumentException("Not a visibility token: " + token, e);
    }
    throw new IllegalArgumentException("The visibility token is empty");
  }

  /** The checkpoints, with their vectors. A new one includes all of this member's commits. */
  public Checkpoints storedCheckpoints() {
    return checkpoints;
  }

  /** The document store; for a writer, usable only while its lease lasts. */
  public DocumentStore documents() {
    return documents;
  }

  public StoreStatistics statistics() {
    return merges.statistics(
        List.of(reader.documents().statistics(), reader.listings().statistics()));
  }

  /**
   * Has each successful merge tell its time in nanoseconds, on its own thread. It must not throw.
   */
  public void onMerge(LongConsumer listener) {
    merges.tell(listener);
  }

  /** Tells the other members of all commits so far, without waiting for the next interval. */
  public void publish() {
    if (member != null) {
      member.publish();
    }
  }

  /** As {@link org.bundlor.impl.commit.Merger#relayout}. For a writer only. */
  public StoredState relayout(StoredState base, Set<String> roots, Layouts layouts, LaneMove lanes)
      throws CommitFailedException {
    return Objects.requireNonNull(member, "The store is read-only")
        .merger()
        .relayout(base, roots, layouts, lanes);
  }

  /** Where the node at an absolute path is stored at head; empty if there is none. */
  public Optional<NodeLocation> locate(String path) {
    StoredState node = head.root();
    for (String name : PathUtils.elements(path)) {
      node = node == null ? null : node.child(name);
    }
    return Optional.ofNullable(node)
        .map(
            found ->
                new NodeLocation(
                    found.path(),
                    found.documentPath(),
                    Ids.of(found.documentPath()),
                    found.content().pattern()));
  }

  /** Whether another member that runs the repository's background jobs holds a lease. */
  public boolean hasOtherLiveMembers() {
    long now = System.currentTimeMillis();
    return documents.isShared()
        && MemberEntry.all(documents).stream()
            .anyMatch(
                other -> other.id() != clusterId() && other.isLive(now) && !other.isInvisible());
  }

  /** The cluster's members, as of now. For a visible writer only. */
  public ClusterView clusterView() {
    return ClusterView.establish(documents, clusterId(), head.revisions());
  }

  @Override
  public void close() {
    closer.run();
  }

  @Override
  public String toString() {
    return "Bundlor node store on " + documents.location();
  }

  private int clusterId() {
    return member == null ? 0 : member.store().lease().clusterId();
  }

  private NodeState rootAt(Checkpoint checkpoint) {
    try {
      if (head.await(checkpoint.revisions(), MAX_WAIT_FOR_CHECKPOINT)) {
        return reader.root(View.of(checkpoint.revisions()));
      }
    } catch (InterruptedException e) {
      throw Pause.interrupted(e);
    }
    throw new BundlorException(
        ("Checkpoint %s includes commits that their member has not published. If that member has"
                + " crashed, start one that writes, which recovers it.")
            .formatted(checkpoint.name()));
  }
}
