package dev.longshore.core.stream;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.Clock;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.batch.BatchAttempt;
import dev.longshore.core.batch.CommitEvaluator;
import dev.longshore.core.batch.TaskReportStore;
import dev.longshore.core.batch.TaskReportWriter;
import dev.longshore.core.ledger.BatchCommit;
import dev.longshore.core.ledger.BatchLog;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LedgerState;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.metrics.Counters.Counter;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records in the ledger which batches are planned, and what their commits mean. Thread-safe. */
final class BatchTracker {
  private static final Logger LOG = LoggerFactory.getLogger(BatchTracker.class);

  private final BatchLog batchLog;
  private final SparkCheckpointReader sparkCheckpoint;
  private final TaskReportStore reportStore;
  private final Location source;
  private final Clock clock;
  private final Counters counters;

  BatchTracker(
      BatchLog batchLog,
      SparkCheckpointReader sparkCheckpoint,
      TaskReportStore reportStore,
      Location source,
      Clock clock,
      Counters counters) {
    this.batchLog = batchLog;
    this.sparkCheckpoint = sparkCheckpoint;
    this.reportStore = reportStore;
    this.source = source;
    this.clock = clock;
    this.counters = counters;
  }

  /** Throws if the offset is not one of this ledger's. */
  long toSequenceNumber(@Nullable StreamOffset offset) {
    return offset == null
        ? 0
        : sparkCheckpoint.toSequenceNumber(
            offset, batchLog.getLedgerId(), batchLog.getState().lastSequenceNumber());
  }

  /**
   * Returns the end of a batch that was planned from this start, and is missing from Spark's offset
   * log. A sink that has seen its batch id skips it, so it must hold the same files again.
   */
  Optional<StreamOffset> findLostBatchEnd(long start) {
    LedgerState state = batchLog.getState();
    if (start < state.committedSequenceNumber()) {
      throw sparkCheckpoint.createMismatchError("older than the commits recorded");
    }
    return state.plannedSequenceNumber() > start
        ? Optional.of(new StreamOffset(batchLog.getLedgerId(), state.plannedSequenceNumber()))
        : Optional.empty();
  }

  synchronized List<FileEntry> planBatch(long start, long end) throws IOException {
    return batchLog.planBatch(start, end, clock.getMillis());
  }

  TaskReportWriter createReportWriter(long start, long end) {
    return reportStore.createWriter(new BatchAttempt(start, end, batchLog.getWriterEpoch()));
  }

  /**
   * Records the batches that Spark has committed since the last call.
   *
   * @return the error to stop with, if the files of one were returned to the backlog
   */
  synchronized Optional<CloudFilesException> recordCommits() throws IOException {
    long start = batchLog.getState().committedSequenceNumber();
    long end = toSequenceNumber(sparkCheckpoint.readCommittedOffset().orElse(null));
    if (end <= start) {
      return Optional.empty();
    }
    List<TaskReportStore.ReportFile> reportFiles = reportStore.listFiles(end);
    CommitEvaluator evaluator =
        new CommitEvaluator(start, end, clock.getMillis(), reportStore.readReports(reportFiles));
    batchLog.getIndex().forEach(start, end, evaluator::addEntry);
    BatchCommit commit = evaluator.getCommit();
    batchLog.commitBatch(commit);
    reportStore.deleteInBackground(reportFiles);
    countResults(commit.results());
    return evaluator.findRejection(source);
  }

  private void countResults(List<FileEntry> results) {
    long rowCount = 0;
    long rescuedRowCount = 0;
    for (FileEntry result : results) {
      ReadStatistics statistics = requireNonNull(result.statistics());
      rowCount += statistics.rowCount();
      rescuedRowCount += statistics.rescuedRowCount();
      if (result.state().isSkipped()) {
        counters.addValue(Counter.SKIPPED, 1);
        LOG.warn("{} is {}", source.withKey(result.file().key()), result.state());
      }
      if (result.changedBeforeRead()) {
        counters.addValue(Counter.CHANGED, 1);
      }
    }
    counters.addValue(Counter.ROWS, rowCount);
    counters.addValue(Counter.RESCUED_ROWS, rescuedRowCount);
  }
}
