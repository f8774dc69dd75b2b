package org.bundlor.impl.cache;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StampedCacheTest {
  private static final int ROOM = 100;
  private static final int AHEAD = 10;

  final StampedCache<String> cache = new StampedCache<>(ROOM * 1000, value -> 850);

  @Test
  void aWalkThroughAFullCacheFindsAllThatWasReadAhead() {
    for (int next = 0; next < 10 * ROOM; next++) {
      offer("node" + next);
      if (next >= AHEAD) {
        assertThat(cache.get("node" + (next - AHEAD))).as("at %d", next).isNotNull();
      }
    }
    assertThat(cache.get("node0")).isNull();
  }

  private void offer(String key) {
    cache.offer(key, key, cache.ticket());
  }
}
