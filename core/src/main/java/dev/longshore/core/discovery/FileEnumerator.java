package dev.longshore.core.discovery;

import dev.longshore.core.Futures;
import java.io.IOException;

/** One way of finding files, which it proposes to the {@link FileDeduplicator}. Not thread-safe. */
interface FileEnumerator {
  /** The first poll of a continuous run. It may leave a full listing running. */
  default void startPolling(boolean mayWait) throws IOException {
    pollFiles(mayWait);
  }

  /**
   * Proposes new files. It may leave a full listing running.
   *
   * @param mayWait whether the stream has no other work
   */
  void pollFiles(boolean mayWait) throws IOException;

  /** Makes the next poll cover the whole source, where that is cheap. */
  default void requestCompletePoll() {}

  /** Waits up to the timeout for what the last poll left running, unless that is a backfill. */
  void awaitPoll(long timeoutMillis) throws IOException;

  /** Starts to propose every file that is available now. */
  void startDrain() throws IOException;

  /** One further step towards {@link #isDrained}. */
  default void continueDrain() throws IOException {}

  /**
   * Like {@link #continueDrain}, but files that arrive meanwhile are not left to the next drain.
   */
  default void continueRound() throws IOException {
    continueDrain();
  }

  /** Whether every file that was available at {@link #startDrain} has been proposed. */
  boolean isDrained();

  /** The minimum time from one empty poll to the next. */
  long getIdleIntervalMillis();

  /**
   * Releases resources.
   *
   * @param flushAll makes all proposed files durable, and returns false if it cannot
   */
  default void stopEnumerating(Futures.IoSupplier<Boolean> flushAll) throws IOException {}
}
