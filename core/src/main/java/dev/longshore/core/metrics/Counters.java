package dev.longshore.core.metrics;

import java.util.EnumSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The counters and gauges of one run of a stream. Thread-safe. */
public final class Counters {
  /** Each constant has a public metric name. */
  public enum Counter {
    LIST_CALLS("numListCalls"),
    FOUND_BY_BACKFILL("numFilesFoundByBackfill"),
    TOO_OLD("numFilesTooOld"),
    DEFERRED("numFilesHeld"),
    ROWS("numRowsRead"),
    RESCUED_ROWS("numRescuedRows"),
    SKIPPED("numFilesSkipped"),
    CHANGED("numFilesChanged"),
    QUEUE_DEPTH("approximateQueueSize"),
    FOLLOWING_FEED("isFollowingFeed"),
    PUBLISHED("numFilesPublished"),
    DEAD_LETTERS("numDeadLetters"),
    MALFORMED_MESSAGES("numJunkMessages"),
    FOREIGN_MESSAGES("numForeignMessages"),
    CLEANED("numFilesCleaned"),
    CLEANUP_BACKLOG("numFilesAwaitingCleanup"),
    CLEANUP_FAILURES("numCleanupFailures"),
    CLEANUP_KEPT("numFilesKeptFromCleanup");

    private final String metric;

    Counter(String metric) {
      this.metric = metric;
    }

    public String getMetricName() {
      return metric;
    }
  }

  private final Map<Counter, Long> values = new ConcurrentHashMap<>();

  public Counters() {
    // These appear only with a queue, as in Auto Loader, or with a feed or in one.
    EnumSet.complementOf(EnumSet.of(Counter.QUEUE_DEPTH, Counter.FOLLOWING_FEED, Counter.PUBLISHED))
        .forEach(counter -> setValue(counter, 0));
  }

  /** Returns the new value. */
  public long addValue(Counter counter, long amount) {
    return values.merge(counter, amount, Long::sum);
  }

  public void setValue(Counter counter, long value) {
    values.put(counter, value);
  }

  public Map<String, Long> toMetrics() {
    Map<String, Long> metrics = new TreeMap<>();
    values.forEach((counter, value) -> metrics.put(counter.metric, value));
    return metrics;
  }
}
