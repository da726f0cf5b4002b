package dev.longshore.core.testing;

import dev.longshore.core.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** A clock that moves only when it is told to, or slept on. */
public final class FakeClock implements Clock {
  private volatile long now = Instant.parse("2030-01-07T00:00:00Z").toEpochMilli();
  private volatile boolean followsSystemClock;
  private Runnable onTick = () -> {};
  private Runnable backgroundTask = () -> {};

  /** From now on, reports the system's time and really sleeps. */
  public void followSystemClock() {
    followsSystemClock = true;
  }

  public void setTickListener(Runnable listener) {
    onTick = listener;
  }

  /** Sets what another process does whenever time passes. It runs after the tick listener. */
  public void setBackgroundTask(Runnable task) {
    backgroundTask = task;
  }

  public void advanceTime(Duration time) {
    sleep(time.toMillis());
  }

  @Override
  public long getMillis() {
    return followsSystemClock ? SYSTEM.getMillis() : now;
  }

  @Override
  public void sleep(long millis) {
    if (followsSystemClock) {
      LockSupport.parkNanos(Duration.ofMillis(millis).toNanos());
    }
    now += Math.max(0, millis);
    onTick.run();
    backgroundTask.run();
  }
}
