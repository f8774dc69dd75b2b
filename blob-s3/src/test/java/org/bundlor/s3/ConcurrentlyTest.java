package org.bundlor.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.ThreadUtils;
import org.junit.jupiter.api.Test;

class ConcurrentlyTest {
  @Test
  void aFailureIsThrownOnlyOnceTheOtherRequestsHaveEnded() {
    var begun = new CompletableFuture<Void>();
    var ended = new AtomicBoolean();
    IOFunction<Boolean, Boolean> request =
        fails -> {
          if (fails) {
            begun.join();
            throw new IOException("lost");
          }
          begun.complete(null);
          // The first sleep ends with the interrupt, and the second is a reply that is on its way.
          ThreadUtils.sleepQuietly(Duration.ofMinutes(1));
          Thread.interrupted();
          ThreadUtils.sleepQuietly(Duration.ofMillis(100));
          return ended.getAndSet(true);
        };

    assertThatIOException()
        .isThrownBy(() -> Concurrently.map(List.of(true, false), 2, request))
        .withMessage("lost");
    assertThat(ended).isTrue();
  }
}
