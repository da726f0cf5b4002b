package dev.longshore.core.stream;

import dev.longshore.core.Clock;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.batch.Failure;
import dev.longshore.core.ledger.Ledger;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds a stream's metrics and last error, and periodically writes them to the checkpoint. */
final class StatusReporter {
  private static final long WRITE_INTERVAL_MILLIS = Duration.ofSeconds(10).toMillis();

  private final Ledger ledger;
  private final FileStore checkpointStore;
  private final Location sourceDirectory;
  private final String loadPath;
  private final Map<String, String> options;
  private final String zone;
  private final Clock clock;
  private final Counters counters;
  private final long startedAt;
  private long polledAt;

  /** 0 if the stored status is out of date. */
  private long writtenAt;

  private StreamStatus.@Nullable LastError lastError;
  private boolean isSourceMissing;
  private volatile Map<String, Long> backlogMetrics = createBacklogMetrics(0, 0, 0);

  StatusReporter(
      StreamConfig config,
      Location loadPath,
      Ledger ledger,
      FileStore checkpointStore,
      Counters counters)
      throws IOException {
    this.ledger = ledger;
    this.checkpointStore = checkpointStore;
    this.counters = counters;
    this.loadPath = loadPath.toString();
    sourceDirectory = config.sourceDirectory();
    options = StreamStatus.getStorableOptions(config.options(), config.stores());
    zone = config.zone().getId();
    clock = config.clock();
    startedAt = clock.getMillis();
    try {
      lastError =
          StreamStatus.read(checkpointStore, sourceDirectory)
              .map(StreamStatus::lastError)
              .orElse(null);
    } catch (CloudFilesException corrupt) {
      // The status is only informative, and is about to be replaced.
      lastError = null;
    }
  }

  synchronized void recordPoll(Backlog backlog) throws IOException {
    boolean isFirst = polledAt == 0;
    polledAt = clock.getMillis();
    long ageMillis = polledAt - backlog.getOldestDiscoveryTime().orElse(polledAt);
    backlogMetrics =
        createBacklogMetrics(backlog.getFileCount(), backlog.getByteCount(), ageMillis);
    if (isFirst || polledAt - writtenAt >= WRITE_INTERVAL_MILLIS) {
      writeStatus(true);
    }
  }

  synchronized void recordError(Failure failure) {
    lastError =
        new StreamStatus.LastError(
            clock.getMillis(), failure.errorClass(), failure.message(), failure.file());
    writtenAt = 0;
  }

  synchronized void clearError() {
    writtenAt = lastError == null ? writtenAt : 0;
    lastError = null;
  }

  synchronized void setSourceMissing(boolean isMissing) {
    writtenAt = isMissing == isSourceMissing ? writtenAt : 0;
    isSourceMissing = isMissing;
  }

  private static Map<String, Long> createBacklogMetrics(
      long fileCount, long byteCount, long ageMillis) {
    return Map.of(
        "numFilesOutstanding",
        fileCount,
        "numBytesOutstanding",
        byteCount,
        "oldestOutstandingFileAgeMs",
        ageMillis);
  }

  Map<String, Long> getMetrics() {
    Map<String, Long> metrics = counters.toMetrics();
    metrics.putAll(backlogMetrics);
    return metrics;
  }

  /** This is also how an idle driver detects that another has fenced it. */
  synchronized void writeStatus(boolean isRunning) throws IOException {
    ledger.checkWriterEpoch();
    writtenAt = clock.getMillis();
    new StreamStatus(
            loadPath,
            options,
            zone,
            startedAt,
            polledAt,
            isRunning,
            getMetrics(),
            lastError,
            isSourceMissing)
        .write(checkpointStore, sourceDirectory);
  }
}
