package dev.longshore.cli.status;

import dev.longshore.core.ledger.FileEntry;
import java.util.Arrays;

/** Arrivals, backlog and lag in equal time buckets, from the first discovered file until now. */
final class StreamHistogram {
  static final int BUCKET_COUNT = 120;

  private final long start;
  private final long bucketMillis;
  private final long[] arrivals = new long[BUCKET_COUNT];

  // Indexed by the bucket of the commit time; the last element holds uncommitted files.
  private final long[] departures = new long[BUCKET_COUNT + 1];
  private final long[] earliestArrival = new long[BUCKET_COUNT + 1];
  private final long[] maxWaitMillis = new long[BUCKET_COUNT + 1];

  StreamHistogram(long start, long now) {
    this.start = start;
    bucketMillis = (now - start) / BUCKET_COUNT + 1;
    Arrays.fill(earliestArrival, Long.MAX_VALUE);
  }

  void addEntry(FileEntry entry) {
    if (!entry.isReadable()) {
      return;
    }
    long arrivedAt = getArrivalTime(entry);
    long completedAt =
        entry.committedAt() == null
            ? getEndTime()
            : Math.max(arrivedAt, entry.committedAt().toEpochMilli());
    int bucket = entry.committedAt() == null ? BUCKET_COUNT : getBucketIndex(completedAt);
    arrivals[getBucketIndex(arrivedAt)]++;
    departures[bucket]++;
    earliestArrival[bucket] = Math.min(earliestArrival[bucket], arrivedAt);
    maxWaitMillis[bucket] = Math.max(maxWaitMillis[bucket], completedAt - arrivedAt);
  }

  /** The modification time reveals an outage, unless it precedes the start of the stream. */
  private long getArrivalTime(FileEntry entry) {
    long modified = entry.file().modificationTime();
    return modified < start || entry.discoveryMode() == FileEntry.DiscoveryMode.RETRY
        ? entry.discoveredAt()
        : Math.min(modified, entry.discoveredAt());
  }

  private int getBucketIndex(long time) {
    return (int) Math.min(BUCKET_COUNT - 1, Math.max(0, (time - start) / bucketMillis));
  }

  long getStartTime() {
    return start;
  }

  long getEndTime() {
    return start + BUCKET_COUNT * bucketMillis;
  }

  long getBucketMillis() {
    return bucketMillis;
  }

  long[] getArrivalCounts() {
    return arrivals.clone();
  }

  /** Returns the number of uncommitted files at the end of each bucket. */
  long[] computeBacklog() {
    long[] backlog = new long[BUCKET_COUNT];
    Arrays.setAll(backlog, bucket -> arrivals[bucket] - departures[bucket]);
    Arrays.parallelPrefix(backlog, Long::sum);
    return backlog;
  }

  /** Returns the maximum wait time in each bucket, in milliseconds. */
  long[] computeLag() {
    long[] lag = new long[BUCKET_COUNT];
    long oldestPending = earliestArrival[BUCKET_COUNT];
    for (int bucket = BUCKET_COUNT - 1; bucket >= 0; bucket--) {
      lag[bucket] =
          Math.max(maxWaitMillis[bucket], start + (bucket + 1) * bucketMillis - oldestPending);
      oldestPending = Math.min(oldestPending, earliestArrival[bucket]);
    }
    return lag;
  }
}
