package org.bundlor.impl.gc;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.bundlor.api.Progress;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.impl.checkpoint.StoredCheckpoints;
import org.bundlor.impl.cluster.MemberEntry;
import org.bundlor.impl.cluster.Pause;
import org.bundlor.impl.cluster.Repositories;
import org.bundlor.impl.journal.BranchCommit;
import org.jspecify.annotations.Nullable;

/**
 * What one collection must leave readable.
 *
 * <p>The root is read first and the checkpoints after a pause. By then every running member has
 * reached that root, and every checkpoint of an older state has been stored. So whoever reads from
 * now on, but for a session older than the horizon, reads at a vector that covers {@link #floor}.
 */
final class Horizon {
  /** Longer than any write is under way: a lease ends first. */
  static final Duration WRITE_WINDOW = Duration.ofMinutes(10);

  /** Past it, a branch can be neither merged nor, by anyone's patience, replayed. */
  static final Duration BRANCH_LIFE = BranchCommit.MAX_AGE.multipliedBy(2);

  /**
   * Oak's sweep revision trails its head, and an export keeps the one that it read at its start.
   */
  private static final Duration SWEEP_LAG = Duration.ofMinutes(1);

  private static final long MODIFIED_STEP_MILLIS = 5000;
  private static final long CLOCK_SKEW_MILLIS = 2000;
  private static final long POLL_MILLIS = 100;

  /** When the collection began, on the store's clock. */
  final long now;

  /** Nothing younger is removed. */
  final long millis;

  final RevisionVector head;
  final RevisionVector swept;

  /** What the head, every checkpoint and every state since {@link #millis} include. */
  final RevisionVector floor;

  /** The trunk commits that no reader needs to look up in their commit root. */
  final RevisionVector vouched;

  final List<MemberEntry> members;
  final List<Checkpoint> live;
  final List<Checkpoint> expired;

  private Horizon(DocumentStore store, long now, long asked, Document root, Duration grace) {
    this.now = now;
    head = root.vector(Fields.LAST_REV);
    swept = root.vector(Fields.SWEEP_REV);
    members = MemberEntry.all(store);
    List<Checkpoint> all = new StoredCheckpoints(store).list();
    live = all.stream().filter(checkpoint -> checkpoint.expires().toEpochMilli() >= now).toList();
    expired = all.stream().filter(checkpoint -> checkpoint.expires().toEpochMilli() < now).toList();
    millis = Math.max(0, Math.min(asked, oldestBranchBase(root) - grace.toMillis()));
    RevisionVector least = head.until(millis);
    RevisionVector known = swept;
    for (Checkpoint checkpoint : live) {
      least = least.limit(checkpoint.revisions());
      known = known.until(Revision.parse(checkpoint.name()).timestamp() - SWEEP_LAG.toMillis());
    }
    floor = least;
    vouched = known;
  }

  /** Reads the horizon, pausing for {@code grace} if anybody else can be using the store. */
  static Horizon read(DocumentStore store, Duration olderThan, Duration grace, Progress progress) {
    long now = store.currentTimeMillis();
    long asked = now - Math.min(now, TimeUnit.MILLISECONDS.convert(olderThan));
    Document root = Repositories.root(store);
    long pause = grace.toMillis();
    if (pause > 0 && store.isShared()) {
      // A document that is created anew must get another _modified than the one that is removed.
      long stepEnd = Fields.modifiedAt(asked) * 1000 + MODIFIED_STEP_MILLIS;
      pause(Math.max(pause, stepEnd + CLOCK_SKEW_MILLIS - now), progress);
    } else if (pause > 0 && MemberEntry.all(store).stream().anyMatch(e -> e.isLive(now))) {
      pause(pause, progress);
    }
    return new Horizon(store, now, asked, root, grace);
  }

  /** Whether a branch commit that a lookup after this one finds unmerged is of no more use. */
  boolean isDead(Revision piece) {
    return piece.timestamp() <= millis && !mayBeInUse(piece);
  }

  boolean hasActiveMembers() {
    return members.stream().anyMatch(MemberEntry::isActive);
  }

  /** Whether every write that began in the step of a {@code _modified} has ended by now. */
  boolean isPastWrites(long modified) {
    return modified < Fields.modifiedAt(now - WRITE_WINDOW.toMillis());
  }

  private boolean mayBeInUse(Revision piece) {
    return piece.timestamp() >= now - BRANCH_LIFE.toMillis()
        && members.stream()
            .filter(member -> member.id() == piece.clusterId())
            .allMatch(member -> member.isActive() && member.startTime() <= piece.timestamp());
  }

  /** A large commit under way reads the state that it started from until it is merged. */
  private long oldestBranchBase(Document root) {
    long oldest = Long.MAX_VALUE;
    for (Map.Entry<Revision, @Nullable String> entry : root.entries(Fields.REVISIONS).entrySet()) {
      String value = entry.getValue();
      if (value != null && value.startsWith("b") && mayBeInUse(entry.getKey())) {
        oldest = Math.min(oldest, Revision.parse(value.substring(1)).timestamp());
      }
    }
    return oldest;
  }

  private static void pause(long millis, Progress progress) {
    progress.phase("Letting the members catch up", "", Progress.UNKNOWN);
    for (long left = millis; left > 0; left -= POLL_MILLIS) {
      Pause.millis(Math.min(left, POLL_MILLIS));
      progress.advance(0);
    }
  }
}
