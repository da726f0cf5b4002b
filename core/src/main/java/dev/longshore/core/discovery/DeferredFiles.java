package dev.longshore.core.discovery;

import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.store.FileInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Proposed files that cannot be classified yet, and when each will have settled. Not thread-safe.
 */
final class DeferredFiles {
  private static final int MAX_FILES = 200_000;

  /** A version of a file that has been observed unchanged since a time. */
  record Observation(FileInfo file, DiscoveryMode discoveryMode, long since) {}

  private final long settleMillis;
  private final int maxFiles;
  private final Map<String, Observation> observations = new HashMap<>();
  private long droppedCount;

  DeferredFiles(long settleMillis, boolean isUnbounded) {
    this.maxFiles = isUnbounded ? Integer.MAX_VALUE : MAX_FILES;
    this.settleMillis = settleMillis;
  }

  /** Returns false if the file was dropped, because too many are deferred already. */
  boolean addFile(FileInfo file, DiscoveryMode discoveryMode, long now) {
    Observation previous = observations.get(file.key());
    if (previous == null && observations.size() >= maxFiles) {
      droppedCount++;
      return false;
    }
    if (previous == null || !isUnchanged(previous, file)) {
      DiscoveryMode firstMode = previous == null ? discoveryMode : previous.discoveryMode();
      observations.put(file.key(), new Observation(file, firstMode, now));
    }
    return true;
  }

  void removeKey(String key) {
    observations.remove(key);
  }

  /**
   * Returns when the file will have been unchanged for {@code settleTime}. Its modification time
   * does not count: a writer, a lagging server clock or an open HDFS file can keep that in the
   * past.
   */
  long getSettleTime(FileInfo file, long now) {
    Observation previous = observations.get(file.key());
    long since = previous != null && isUnchanged(previous, file) ? previous.since() : now;
    return (file.changeTime() == 0 ? since : Math.min(file.changeTime(), since)) + settleMillis;
  }

  private static boolean isUnchanged(Observation previous, FileInfo file) {
    return previous.file().isSameVersion(file) && previous.file().changeTime() == file.changeTime();
  }

  List<Observation> getSettledFiles(long now) {
    return observations.values().stream().filter(o -> getSettleTime(o.file(), now) <= now).toList();
  }

  long getMillisToSettle(long now) {
    return observations.values().stream()
        .mapToLong(o -> getSettleTime(o.file(), now) - now)
        .reduce(0, Math::max);
  }

  int getFileCount() {
    return observations.size();
  }

  /** Returns whether files were dropped since the last call, and there is room for them now. */
  boolean resetOverflow() {
    boolean hadOverflow = droppedCount > 0;
    droppedCount = 0;
    return hadOverflow && observations.size() < maxFiles / 2;
  }
}
