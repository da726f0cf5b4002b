package dev.longshore.core.clean;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.Clock;
import dev.longshore.core.Futures;
import dev.longshore.core.ledger.CleanupLog;
import dev.longshore.core.ledger.CleanupRecord;
import dev.longshore.core.ledger.CleanupRecord.Stage;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.metrics.Counters.Counter;
import dev.longshore.core.store.FileStore;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes files from the source in parallel. Each removal is recorded in the ledger before and
 * after it runs, so that a restart can distinguish a file that remained from a new one at its key.
 */
final class FileRemover {
  private static final Logger LOG = LoggerFactory.getLogger(FileRemover.class);

  /** Large, because the local store looks up open writers once per batch. */
  private static final int LOCAL_BATCH_SIZE = 1024;

  private static final int REMOTE_DELETE_BATCH_SIZE = 250;
  private static final int REMOTE_MOVE_BATCH_SIZE = 8;
  private static final int MAX_DESTINATION_ATTEMPTS = 5;

  private final FileStore store;
  private final CleanupLog ledger;
  private final Clock clock;
  private final Counters counters;
  private final Executor workers;
  private final BooleanSupplier stopped;
  private final RemovalExecutor removalExecutor;

  FileRemover(
      FileStore store,
      CleanupLog ledger,
      Clock clock,
      Counters counters,
      Executor workers,
      BooleanSupplier stopped) {
    this.store = store;
    this.ledger = ledger;
    this.clock = clock;
    this.counters = counters;
    this.workers = workers;
    this.stopped = stopped;
    removalExecutor = new RemovalExecutor(store, clock);
  }

  /** Returns the updated entries in order. One without a clean-up record is to be retried. */
  List<FileEntry> removeFiles(List<FileEntry> entries, CleanupPolicy policy) throws IOException {
    Map<Long, FileEntry> results = Collections.synchronizedMap(new TreeMap<>());
    List<FileEntry> started =
        entries.stream().map(entry -> markStarted(entry, policy.getDestinationKey(entry))).toList();
    for (int attempt = 0; attempt < MAX_DESTINATION_ATTEMPTS && !started.isEmpty(); attempt++) {
      ledger.startRemovals(started);
      Futures.forEach(
          workers,
          partitionEntries(started),
          batch -> removeBatch(batch).forEach(entry -> results.put(entry.sequenceNumber(), entry)));
      started =
          results.values().stream()
              .filter(FileRemover::hasDestinationConflict)
              .map(entry ->
                  markStarted(
                      entry,
                      CleanupPolicy.createAlternativeKey(
                          RemovalExecutor.getDestination(entry), entry)))
              .toList();
    }
    return recordResults(List.copyOf(results.values()));
  }

  private List<List<FileEntry>> partitionEntries(List<FileEntry> entries) {
    boolean isMove = !RemovalExecutor.getDestination(entries.get(0)).isEmpty();
    int remoteBatchSize = isMove ? REMOTE_MOVE_BATCH_SIZE : REMOTE_DELETE_BATCH_SIZE;
    return Futures.partitionList(
        entries, store.getRoot().isLocal() ? LOCAL_BATCH_SIZE : remoteBatchSize);
  }

  private List<FileEntry> removeBatch(List<FileEntry> batch) throws IOException {
    return stopped.getAsBoolean()
        ? batch.stream().map(entry -> entry.withCleanup(null)).toList()
        : removalExecutor.removeFiles(batch);
  }

  private static boolean hasDestinationConflict(FileEntry entry) {
    return entry.cleanup() != null
        && entry.cleanup().reason().equals(RemovalExecutor.DESTINATION_EXISTS);
  }

  /** Determines and records the results of removals that were started but never finished. */
  void recoverRemovals(List<FileEntry> started) throws IOException {
    Map<Long, FileEntry> results = Collections.synchronizedMap(new TreeMap<>());
    Futures.forEach(
        workers,
        started,
        entry ->
            results.put(
                entry.sequenceNumber(),
                removalExecutor.recoverRemoval(entry, "the removal was interrupted")));
    recordResults(List.copyOf(results.values()));
  }

  /** Records that these files are kept permanently. */
  void recordKeptFiles(List<FileEntry> entries) throws IOException {
    recordResults(
        entries.stream()
            .map(entry -> removalExecutor.withStage(entry, Stage.KEPT, getKeepReason(entry)))
            .toList());
  }

  private static String getKeepReason(FileEntry entry) {
    if (entry.state().isSkipped()) {
      return "it was skipped";
    }
    return entry.hasUnverifiedChange() ? RemovalExecutor.CHANGED : "it was not read to its end";
  }

  private List<FileEntry> recordResults(List<FileEntry> results) throws IOException {
    if (results.isEmpty()) {
      return results;
    }
    ledger.finishRemovals(results);
    reportStage(results, Stage.DONE, Counter.CLEANED);
    reportStage(results, Stage.KEPT, Counter.CLEANUP_KEPT);
    reportStage(results, Stage.FAILED, Counter.CLEANUP_FAILURES);
    return results;
  }

  private void reportStage(List<FileEntry> results, Stage stage, Counter counter) {
    List<FileEntry> matching = results.stream().filter(entry -> hasStage(entry, stage)).toList();
    counters.addValue(counter, matching.size());
    if (stage != Stage.DONE && !matching.isEmpty()) {
      LOG.warn(
          "Clean-up did not remove {} files, such as {}: {}",
          matching.size(),
          store.getLocation(matching.get(0).file().key()),
          requireNonNull(matching.get(0).cleanup()).reason());
    }
  }

  static boolean hasStage(FileEntry entry, Stage stage) {
    return entry.cleanup() != null && entry.cleanup().stage() == stage;
  }

  private FileEntry markStarted(FileEntry entry, String destination) {
    return entry.withCleanup(new CleanupRecord(Stage.STARTED, clock.getMillis(), destination, ""));
  }
}
