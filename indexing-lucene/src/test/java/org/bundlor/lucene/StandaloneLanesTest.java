package org.bundlor.lucene;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.plugins.memory.MemoryNodeStore;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.commit.EmptyHook;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.api.Progress;
import org.junit.jupiter.api.Test;

class StandaloneLanesTest {
  private static final Duration HOUR = Duration.ofHours(1);

  private Runnable onCheckpoint = () -> {};
  private final NodeStore store =
      new MemoryNodeStore() {
        @Override
        public String checkpoint(long lifetime, Map<String, String> properties) {
          onCheckpoint.run();
          return super.checkpoint(lifetime, properties);
        }
      };

  @Test
  void laneMovesUnlessACycleTakesTheLeaseMeanwhile() {
    String first = store.checkpoint(HOUR.toMillis());
    changeStatus(status -> status.setProperty("async", first));
    StandaloneLanes lanes = new StandaloneLanes(store, Progress.NONE);

    lanes.move("async", false);

    String second = lane().checkpoint();
    assertThat(second).isNotEqualTo(first);
    assertThat(lane().isLeased()).isFalse();

    long leaseEnd = Instant.now().plus(HOUR).toEpochMilli();
    onCheckpoint = () -> changeStatus(status -> status.setProperty("async-lease", leaseEnd));
    lanes.move("async", false);

    assertThat(lane().checkpoint()).isEqualTo(second);
    assertThat(lane().leaseEnd()).isEqualTo(leaseEnd);
    assertThat(store.checkpoints()).containsOnly(first, second);
  }

  private Lane lane() {
    return new Lane("async", store.getRoot());
  }

  private void changeStatus(Consumer<NodeBuilder> change) {
    NodeBuilder root = store.getRoot().builder();
    change.accept(root.child(":async"));
    try {
      store.merge(root, EmptyHook.INSTANCE, CommitInfo.EMPTY);
    } catch (CommitFailedException e) {
      throw new AssertionError(e);
    }
  }
}
