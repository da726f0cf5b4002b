package dev.longshore.core.clean;

import dev.longshore.core.Clock;
import java.io.InterruptedIOException;

/** Throttles local clean-up, which is CPU-bound, while the stream reads a batch. Thread-safe. */
final class CleanupThrottle {
  private static final int DELAY_TO_WORK_RATIO = 24;

  /** The next batch of a backlog starts within this time; a longer gap is a trigger interval. */
  private static final long BATCH_GAP_MILLIS = 250;

  private final Clock clock;
  private volatile long throttledUntil;

  CleanupThrottle(Clock clock) {
    this.clock = clock;
  }

  void enableThrottling() {
    throttledUntil = Long.MAX_VALUE;
  }

  void disableThrottling() {
    throttledUntil = 0;
  }

  void disableAfterBatchGap() {
    throttledUntil = Math.min(throttledUntil, clock.getMillis() + BATCH_GAP_MILLIS);
  }

  boolean isThrottling() {
    return clock.getMillis() < throttledUntil;
  }

  /** Sleeps in proportion to the work since {@code startedAt}, or until throttling is disabled. */
  void sleepAfterWork(long startedAt) throws InterruptedIOException {
    long deadline = clock.getMillis() + DELAY_TO_WORK_RATIO * (clock.getMillis() - startedAt);
    while (isThrottling() && clock.getMillis() < deadline) {
      clock.sleep(20);
    }
  }
}
