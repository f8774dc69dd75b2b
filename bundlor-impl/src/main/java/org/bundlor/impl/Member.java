package org.bundlor.impl;

import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.bundlor.api.bundling.BundlingRules;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.format.RevisionVector;
import org.bundlor.impl.cluster.Follower;
import org.bundlor.impl.cluster.Lease;
import org.bundlor.impl.cluster.LeasedStore;
import org.bundlor.impl.cluster.Publisher;
import org.bundlor.impl.cluster.Recoveries;
import org.bundlor.impl.cluster.RevisionClock;
import org.bundlor.impl.commit.Merger;
import org.bundlor.impl.commit.Writer;
import org.bundlor.impl.state.Head;
import org.bundlor.impl.state.Reader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of a writing cluster member: the order in which it starts, its rhythm, and its end. */
final class Member implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Member.class);

  private final Writer writer;
  private final Merger merger;
  private final Background renewal;
  private final Background upkeep;

  private Member(Writer writer, BundlingRules rules, Background renewal) {
    this.writer = writer;
    merger = new Merger(writer, rules);
    this.renewal = renewal;
    upkeep = new Background(writer.store().lease()::hasEnded);
  }

  static Member join(
      DocumentStore documents, BlobStore blobs, BundlingRules rules, StoreSettings settings) {
    Lease lease = Lease.acquire(documents, settings);
    Background renewal = new Background(lease::hasEnded);
    try {
      renewal.every(lease.renewalInterval(), "lease", lease::renew);
      LeasedStore store = new LeasedStore(documents, lease);
      RevisionClock clock = new RevisionClock(lease.clusterId());
      Recoveries recoveries = new Recoveries(store);
      recoveries.prepareOwn(clock);
      recoveries.recoverOthers();
      Reader reader = new Reader(store, blobs, lease.clusterId(), settings.cacheBytes());
      Head head = Follower.start(store, reader);
      clock.pass(head.revisions());
      Publisher publisher = new Publisher(store, reader, head, clock, settings.journalProperties());
      head.addObserver(publisher);
      Member member = new Member(new Writer(store, reader, head, clock, publisher), rules, renewal);
      reader.spillWith(member.merger::spill);
      member.publish();
      member.upkeep.every(settings.syncInterval(), "publish", member::tidyAndPublish);
      if (store.isShared()) {
        Follower follower =
            new Follower(store, reader, head, settings.journalProperties(), clock::pass);
        member.upkeep.every(settings.syncInterval(), "follow", follower::follow);
        member.upkeep.every(lease.renewalInterval(), "recover", recoveries::recoverOthers);
      }
      return member;
    } catch (RuntimeException e) {
      renewal.close();
      lease.close(false);
      throw e;
    }
  }

  LeasedStore store() {
    return writer.store();
  }

  Reader reader() {
    return writer.reader();
  }

  Head head() {
    return writer.head();
  }

  Merger merger() {
    return merger;
  }

  /** Publishes now, and returns the head, all of which the other members can then reach. */
  RevisionVector publish() {
    head().refuseInsideObserver("create a checkpoint");
    return head()
        .locked(
            () -> {
              writer.publisher().publish();
              return head().revisions();
            });
  }

  /** Publishes and frees the id. If that fails, the id is recovered as after a crash. */
  @Override
  public void close() {
    upkeep.close();
    Lease lease = store().lease();
    // Under the lock, so that no commit comes between the last publication and the release.
    head()
        .runLocked(
            () -> {
              boolean published = false;
              try {
                if (!lease.hasEnded()) {
                  merger.tidy();
                  writer.publisher().publish();
                  published = true;
                }
              } catch (RuntimeException e) {
                LOG.warn("Cannot stop cleanly; the next start recovers: {}", e.getMessage());
              } finally {
                renewal.close();
                lease.close(published);
              }
            });
  }

  private void tidyAndPublish() {
    head()
        .runLocked(
            () -> {
              if (!writer.publisher().isResting()) {
                merger.tidy();
                writer.publisher().publish();
              }
            });
  }
}
