package dev.longshore.core.clean;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.testing.FakeClock;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class CleanupThrottleTest {
  private final FakeClock clock = new FakeClock();
  private final CleanupThrottle throttle = new CleanupThrottle(clock);

  private long measureDelayAfterOneSecondOfWork() throws IOException {
    long now = clock.getMillis();
    throttle.sleepAfterWork(now - 1000);
    return clock.getMillis() - now;
  }

  @Test
  void throttleDelaysCleanupDuringBatch() throws IOException {
    throttle.enableThrottling();

    assertThat(measureDelayAfterOneSecondOfWork()).isEqualTo(24_000);
  }

  @Test
  void throttleAddsNoDelayBetweenTriggers() throws IOException {
    throttle.enableThrottling();
    throttle.disableAfterBatchGap();

    assertThat(measureDelayAfterOneSecondOfWork()).isBetween(250L, 300L);
    assertThat(measureDelayAfterOneSecondOfWork()).isZero();
  }
}
