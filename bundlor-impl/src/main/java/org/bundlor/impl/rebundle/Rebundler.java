package org.bundlor.impl.rebundle;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.bundling.BundlingRules;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.RevisionVector;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.cluster.MemberEntry;
import org.bundlor.impl.cluster.Repositories;
import org.bundlor.impl.state.StoredState;

/**
 * Stores existing content as the rules would store it today. It keeps no state: a walk of one
 * snapshot finds the nodes, and each commit looks at them again at the head. So a run that was
 * killed is finished by the next.
 */
public final class Rebundler {
  /** What to do after a run that did not succeed. */
  public static final String UNFINISHED =
      "The content and the indexes are intact. Run it again to do the rest.";

  private static final int ATTEMPTS = 5;
  private static final int NOTED_FAILURES = 20;
  private static final String LANES_PHASE = "Letting the indexing lanes catch up";

  private final BundlorNodeStore store;
  private final Planner planner;
  private final Progress progress;

  /**
   * Applies the rules that are in force now. Nobody else may save through this member meanwhile,
   * since the indexing lanes are moved past all of its commits.
   */
  public Rebundler(BundlorNodeStore store, BundlingRules rules, Progress progress) {
    this.store = store;
    planner = new Planner(rules.rulesAt(store.getRoot()));
    this.progress = progress;
  }

  /** Counts what {@link #run} would do. The store may be read-only. */
  public RebundleReport dryRun(String path) {
    Planned start = start(path);
    try {
      requireSafe();
    } catch (BundlorException refusal) {
      progress.note("A real run would be refused. " + refusal.getMessage());
    }
    progress.phase("Planning", "nodes", Progress.UNKNOWN);
    return new Survey(progress, roots -> {}).run(start);
  }

  /**
   * Rebundles the nodes at and below a path, and returns once every indexing lane has passed.
   *
   * @param patience how long to wait for the lanes, each time
   * @throws BundlorException if it refused, or if some nodes stay as they were
   */
  public RebundleReport run(String path, LaneMover lanes, Duration patience) {
    // Taken before the lanes catch up, so that they have indexed every node that the walk meets.
    Planned start = start(path);
    CheckpointGuard guard = new CheckpointGuard(store, lanes, patience, progress);
    try {
      requireSafe();
      progress.phase(LANES_PHASE, "", Progress.UNKNOWN);
      guard.catchUp();
    } catch (BundlorException e) {
      throw new BundlorException(e.getMessage() + " Nothing was rebundled.", e);
    }
    Commits commits = new Commits(guard);
    try {
      progress.phase("Rebundling", "nodes", Progress.UNKNOWN);
      RebundleReport report = new Survey(progress, commits::commit).run(start);
      progress.phase(LANES_PHASE, "", Progress.UNKNOWN);
      commits.retryPostponed();
      guard.finish();
      if (commits.failures == 0) {
        return report;
      }
    } catch (BundlorException e) {
      throw new BundlorException(e.getMessage() + " " + UNFINISHED, e);
    }
    throw new BundlorException(
        ("%d of the nodes keep their old pattern; the others are rebundled. Run it again when less"
                + " is being written, or narrow their rule.")
            .formatted(commits.failures));
  }

  private Planned start(String path) {
    return Planned.at(planner, (StoredState) store.getRoot(), path);
  }

  private void requireSafe() {
    Document root = Repositories.root(store.documents());
    RevisionVector wrote = root.vector(Fields.LAST_REV);
    RevisionVector swept = root.vector(Fields.SWEEP_REV);
    for (MemberEntry member : MemberEntry.all(store.documents())) {
      // Its changes count only while their commit root exists, and Oak collects the old documents.
      if (!member.isActive() && wrote.get(member.id()) != null && swept.get(member.id()) == null) {
        throw new BundlorException(
            ("The cluster id %d was last used before Oak 1.8, and its changes depend on the"
                    + " documents that rebundling removes. Sweep it with oak-run's 'revisions sweep'.")
                .formatted(member.id()));
      }
    }
    new Lanes(store).requireOwnerOf(checkpoint -> true);
  }

  /** Halves a commit that fails, so that one busy or oversized node holds up no other. */
  private final class Commits {
    private final CheckpointGuard guard;
    private List<String> postponed = new ArrayList<>();
    private int attempt = 1;
    private long failures;

    Commits(CheckpointGuard guard) {
      this.guard = guard;
    }

    void commit(List<String> roots) {
      try {
        guard.relayout(Set.copyOf(roots), planner);
      } catch (CommitFailedException e) {
        if (roots.size() > 1) {
          commit(roots.subList(0, roots.size() / 2));
          commit(roots.subList(roots.size() / 2, roots.size()));
        } else if (attempt < ATTEMPTS && e.isOfType(CommitFailedException.MERGE)) {
          postponed.add(roots.get(0));
        } else {
          giveUp(roots.get(0), e.getCause() == null ? e : e.getCause());
        }
      }
    }

    /** A node that has changed moves once the lanes have indexed that. One wait serves all. */
    void retryPostponed() {
      while (!postponed.isEmpty()) {
        List<String> roots = postponed;
        postponed = new ArrayList<>();
        attempt++;
        guard.catchUp();
        roots.forEach(root -> commit(List.of(root)));
      }
    }

    private void giveUp(String path, Throwable cause) {
      if (failures++ < NOTED_FAILURES) {
        progress.note("%s keeps its old pattern: %s".formatted(path, cause.getMessage()));
      }
    }
  }
}
