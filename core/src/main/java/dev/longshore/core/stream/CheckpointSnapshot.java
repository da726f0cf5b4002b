package dev.longshore.core.stream;

import dev.longshore.core.Futures;
import dev.longshore.core.batch.BatchAttempt;
import dev.longshore.core.batch.CommitEvaluator;
import dev.longshore.core.batch.TaskReport;
import dev.longshore.core.batch.TaskReportStore;
import dev.longshore.core.ledger.BatchCommit;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LedgerReader;
import dev.longshore.core.ledger.LedgerState;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * One source's checkpoint at the time it was read, including a commit that its driver has not
 * recorded yet. It writes nothing, and is safe beside a running stream.
 *
 * @param committedSequenceNumber the end of the latest batch in Spark's commit log
 * @param plannedSequenceNumber the end of the latest batch in Spark's offset log
 * @param committedAt milliseconds since the epoch, or 0 if nothing is committed
 * @param reports the task reports of the unrecorded commit
 */
public record CheckpointSnapshot(
    LedgerReader ledger,
    long committedSequenceNumber,
    long plannedSequenceNumber,
    long committedAt,
    Map<BatchAttempt, List<TaskReport>> reports) {

  /** Returns empty if the directory, such as {@code <checkpoint>/sources/0}, has no ledger. */
  public static Optional<CheckpointSnapshot> read(FileStore store, Location sourceDirectory)
      throws IOException {
    if (store.listChildren(sourceDirectory.resolve("ledger/").key()).files().isEmpty()) {
      return Optional.empty();
    }
    // In the reverse of the order in which a running stream writes and deletes them.
    SparkCheckpointReader spark = new SparkCheckpointReader(store, sourceDirectory);
    Optional<StreamOffset> committedOffset = spark.readCommittedOffset();
    Optional<StreamOffset> plannedOffset = spark.readPlannedOffset();
    TaskReportStore reportStore = new TaskReportStore(store, sourceDirectory, Runnable::run);
    Map<BatchAttempt, List<TaskReport>> reports =
        reportStore.readReports(
            reportStore.listFiles(committedOffset.map(StreamOffset::sequenceNumber).orElse(0L)));
    LedgerReader ledger = LedgerReader.read(store, sourceDirectory).orElse(null);
    if (ledger == null) {
      return Optional.empty();
    }
    LedgerState state = ledger.getState();
    Function<StreamOffset, Long> toSequenceNumber =
        offset -> spark.toSequenceNumber(offset, ledger.getId(), state.lastSequenceNumber());
    long committed = committedOffset.map(toSequenceNumber).orElse(0L);
    long committedAt =
        committed > state.committedSequenceNumber()
            ? spark.readCommitTime().orElse(state.committedAt())
            : state.committedAt();
    return Optional.of(
        new CheckpointSnapshot(
            ledger,
            committed,
            plannedOffset.map(toSequenceNumber).orElse(0L),
            committedAt,
            reports));
  }

  /** Returns what the unrecorded commit does to entries; empty if the ledger is up to date. */
  public Optional<BatchCommit> evaluateUnrecordedCommit() throws IOException {
    long start = ledger.getState().committedSequenceNumber();
    if (committedSequenceNumber <= start) {
      return Optional.empty();
    }
    CommitEvaluator evaluator =
        new CommitEvaluator(start, committedSequenceNumber, committedAt, reports);
    ledger.forEach(start, committedSequenceNumber, evaluator::addEntry);
    return Optional.of(evaluator.getCommit());
  }

  public void forEach(Futures.IoConsumer<FileEntry> visitor) throws IOException {
    forEachAfter(0, visitor);
  }

  /** Visits entries in order. A file that the unrecorded commit requeues is shown as waiting. */
  public void forEachAfter(long sequenceNumber, Futures.IoConsumer<FileEntry> visitor)
      throws IOException {
    UnaryOperator<FileEntry> overlay =
        evaluateUnrecordedCommit().map(BatchCommit::toOverlay).orElse(UnaryOperator.identity());
    ledger.forEach(sequenceNumber, Long.MAX_VALUE, entry -> visitor.accept(overlay.apply(entry)));
  }
}
