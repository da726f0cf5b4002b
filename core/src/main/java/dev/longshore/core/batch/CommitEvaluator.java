package dev.longshore.core.batch;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.SourceFileException;
import dev.longshore.core.ledger.BatchCommit;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.FileEntry.IngestionState;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides the final state of each file in committed batches. The engine's commit alone proves
 * nothing: a sink can catch a task's failure, or ignore a batch whose id it has seen.
 */
public final class CommitEvaluator {
  private final long start;
  private final long end;
  private final long time;

  /** Latest first. */
  private final List<Attempt> attempts = new ArrayList<>();

  private final List<FileEntry> results = new ArrayList<>();
  private final List<FileEntry> requeued = new ArrayList<>();
  private boolean isRejected;
  private @Nullable Failure caughtFailure;
  private boolean hasFormat1Evidence;

  private record Attempt(
      BatchAttempt range, AttemptEvidence evidence, Optional<Failure> failure, boolean hasScan) {
    boolean containsEntry(FileEntry entry) {
      return entry.sequenceNumber() > range.start() && entry.sequenceNumber() <= range.end();
    }
  }

  /** Evaluates the entries in {@code (start, end]}, which {@link #addEntry} receives in order. */
  public CommitEvaluator(
      long start, long end, long time, Map<BatchAttempt, List<TaskReport>> reports) {
    this.start = start;
    this.end = end;
    this.time = time;
    reports.forEach((range, taskReports) -> {
      AttemptEvidence evidence = new AttemptEvidence(taskReports);
      attempts.add(
          new Attempt(range, evidence, evidence.findUnresolvedFailure(), evidence.hasScan()));
    });
    attempts.sort(Comparator.comparingLong(attempt -> -attempt.range().writerEpoch()));
  }

  public void addEntry(FileEntry entry) {
    // An operator may have skipped a file after the sink wrote it.
    boolean isSkipped = entry.state() == IngestionState.SKIPPED_BY_OPERATOR;
    if (!entry.isPending() && !isSkipped) {
      return;
    }
    Attempt latest = null;
    Attempt complete = null;
    for (Attempt attempt : attempts) {
      if (attempt.containsEntry(entry)) {
        latest = latest == null ? attempt : latest;
        if (complete == null
            && attempt.evidence().hasCompleteScan()
            && attempt.failure().isEmpty()) {
          complete = attempt;
        }
      }
    }
    boolean lacksEvidence = latest == null || latest.failure().isPresent();
    SplitReport result =
        lacksEvidence || complete == null
            ? null
            : complete.evidence().findResult(entry.sequenceNumber());
    if (result != null) {
      results.add(applyResult(entry, result));
    } else if (!isSkipped && !lacksEvidence && complete != null && entry.statistics() != null) {
      // A retry returned it to the batch after the sink had written the batch without it.
      requeued.add(entry);
    } else if (!isSkipped) {
      isRejected |= lacksEvidence;
      addEntryWithoutResult(entry, latest);
    }
  }

  private void addEntryWithoutResult(FileEntry entry, @Nullable Attempt latest) {
    boolean wasReportedInFormat1 = entry.wasFullyRead() || entry.state().isSkipped();
    if (latest == null) {
      hasFormat1Evidence |= wasReportedInFormat1;
      requeued.add(entry);
    } else if (latest.failure().isPresent()) {
      caughtFailure = latest.failure().get();
      requeued.add(entry);
    } else if (!wasReportedInFormat1) {
      boolean mayHaveReturnedRows =
          attempts.stream()
              .anyMatch(attempt -> attempt.evidence().mayHaveReturnedRows(entry.sequenceNumber()));
      // Without a scan, the sink may hold the file's rows from a run whose reports are lost.
      if (!mayHaveReturnedRows && latest.hasScan()) {
        results.add(
            entry.toBuilder()
                .state(IngestionState.UNREAD)
                .committedAt(Instant.ofEpochMilli(time))
                .statistics(ReadStatistics.NO_ROWS)
                .build());
      }
    }
  }

  private FileEntry applyResult(FileEntry entry, SplitReport result) {
    FileInfo versionRead = Objects.requireNonNullElse(result.versionRead(), entry.file());
    IngestionState state =
        switch (result.outcome()) {
          case READ -> IngestionState.INGESTED;
          case SKIPPED_MISSING -> IngestionState.SKIPPED_MISSING;
          case SKIPPED_CORRUPTED -> IngestionState.SKIPPED_CORRUPTED;
          case QUARANTINED -> IngestionState.QUARANTINED;
        };
    return entry.toBuilder()
        .file(versionRead)
        .state(state)
        .committedAt(Instant.ofEpochMilli(time))
        .wasFullyRead(state == IngestionState.INGESTED)
        .changedBeforeRead(entry.changedBeforeRead() || !versionRead.isSameVersion(entry.file()))
        .statistics(result.statistics())
        .hasUnverifiedChange(isAmbiguous(result))
        .build();
  }

  /** Whether the sink was given several versions of the file, and may have kept any of them. */
  private boolean isAmbiguous(SplitReport result) {
    for (Attempt attempt : attempts) {
      SplitReport other = attempt.evidence().findResult(result.sequenceNumber());
      if (other != null
          && (attempt.evidence().isAmbiguous(result.sequenceNumber())
              || !AttemptEvidence.isSameVersion(result, other))) {
        return true;
      }
    }
    return false;
  }

  public BatchCommit getCommit() {
    // Format 1 stored its evidence in the entries, so its last batch has no task reports.
    boolean isFormat1Batch = hasFormat1Evidence && caughtFailure == null;
    return new BatchCommit(start, end, time, results, isFormat1Batch ? List.of() : requeued);
  }

  /** Returns the error that stops the stream if the sink dropped the batch or caught a failure. */
  public Optional<CloudFilesException> findRejection(Location source) {
    List<FileEntry> files = getCommit().requeued();
    if (!isRejected || files.isEmpty()) {
      return Optional.empty();
    }
    String pending =
        "The batch's %d files, such as %s, are pending again, and the next run reads them."
            .formatted(files.size(), source.withKey(files.get(0).file().key()));
    if (caughtFailure == null) {
      return Optional.of(
          new CloudFilesException(
              ErrorCode.CF_SINK_DROPPED_BATCH,
              ("The sink committed a batch without reading it. %s If the sink ignores batch ids that it has seen, the checkpoint"
                      + " is older than its table: recover as the operations guide describes before you restart. To discard"
                      + " rows on purpose, write them to the noop format.")
                  .formatted(pending)));
    }
    boolean hasNewFields = caughtFailure.errorClass().startsWith("UNKNOWN_FIELD_EXCEPTION");
    return Optional.of(
        new SourceFileException(
            hasNewFields ? ErrorCode.CF_SINK_CAUGHT_NEW_FIELDS : ErrorCode.CF_SINK_CAUGHT_ERROR,
            "The sink caught a task failure and committed the batch. %s Let the sink throw the failure, which was: %s"
                .formatted(pending, caughtFailure.message()),
            caughtFailure.file()));
  }
}
