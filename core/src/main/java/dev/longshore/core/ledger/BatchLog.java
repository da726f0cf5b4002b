package dev.longshore.core.ledger;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.ledger.FileEntry.IngestionState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Records the state of each micro-batch. Every method is durable on return. */
public final class BatchLog extends LedgerView {
  BatchLog(Ledger ledger) {
    super(ledger);
  }

  /** Identifies this run of the driver. A later run has a higher epoch. */
  public long getWriterEpoch() {
    return ledger.getWriterEpoch();
  }

  /** Returns the files in {@code (start, end]}; identical on every replay unless one is skipped. */
  public List<FileEntry> planBatch(long start, long end, long time) throws IOException {
    if (end > Math.max(start, getState().committedSequenceNumber())) {
      RangeTransition planned = RangeTransition.of(RangeTransition.Kind.PLANNED, start, end, time);
      ledger.appendRecord(
          new LogRecord(List.of(planned), List.of(), Map.of(LedgerProperty.PLANNED, end)));
    }
    // The range may span any number of pre-existing files, so it is not loaded at once.
    List<FileEntry> entries = new ArrayList<>();
    getIndex()
        .forEach(
            start,
            end,
            entry -> {
              if (entry.isReadable()) {
                entries.add(entry);
              }
            });
    return entries;
  }

  /** Records results, requeued files and the committed position in one atomic write. */
  public void commitBatch(BatchCommit commit) throws IOException {
    Map<Boolean, List<FileEntry>> results =
        commit.results().stream().collect(Collectors.partitioningBy(BatchLog::isOrdinary));
    List<RangeTransition> transitions = new ArrayList<>();
    for (List<FileEntry> run : splitIntoRuns(requireNonNull(results.get(true)))) {
      long after = run.get(0).sequenceNumber() - 1;
      List<ReadStatistics> statistics =
          run.stream().map(entry -> requireNonNull(entry.statistics())).toList();
      transitions.add(
          new RangeTransition(
              RangeTransition.Kind.INGESTED, after, after + run.size(), commit.time(), statistics));
    }
    for (List<FileEntry> run : splitIntoRuns(commit.requeued())) {
      long after = run.get(0).sequenceNumber() - 1;
      transitions.add(
          RangeTransition.of(
              RangeTransition.Kind.REMOVED, after, after + run.size(), commit.time()));
    }
    transitions.add(commit.getCommittedTransition());

    List<FileEntry> requeued =
        commit.requeued().stream()
            .map(e ->
                FileEntry.of(e.file(), e.discoveryMode(), e.discoveredAt(), IngestionState.WAITING))
            .toList();
    ledger.appendRecord(
        new LogRecord(
            transitions,
            requireNonNull(results.get(false)),
            Map.of(
                LedgerProperty.COMMITTED,
                commit.end(),
                LedgerProperty.COMMITTED_AT,
                commit.time())),
        requeued);
  }

  /** An ordinary result is stored as its statistics alone, without repeating the entry. */
  private static boolean isOrdinary(FileEntry result) {
    return result.state() == IngestionState.INGESTED
        && result.statistics() != null
        && !result.changedBeforeRead()
        && !result.hasUnverifiedChange();
  }

  private static List<List<FileEntry>> splitIntoRuns(List<FileEntry> entries) {
    List<List<FileEntry>> runs = new ArrayList<>();
    int runStart = 0;
    for (int i = 1; i <= entries.size(); i++) {
      if (i == entries.size()
          || entries.get(i).sequenceNumber() != entries.get(i - 1).sequenceNumber() + 1) {
        runs.add(entries.subList(runStart, i));
        runStart = i;
      }
    }
    return runs;
  }
}
