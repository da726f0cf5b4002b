package dev.longshore.core.batch;

import dev.longshore.core.ledger.ReadStatistics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the task reports of one batch attempt show. */
final class AttemptEvidence {
  private record TaskId(String scanId, int taskIndex) {}

  private static final Comparator<TaskReport> EXECUTION_ORDER =
      Comparator.comparingLong(TaskReport::stageId)
          .thenComparing(TaskReport::scanId)
          .thenComparingInt(TaskReport::taskIndex);

  private final List<TaskReport> reports;

  /** For each file that a complete scan covered, the sum of its splits. */
  private final Map<Long, SplitReport> results = new HashMap<>();

  private final Set<Long> ambiguousFiles = new HashSet<>();
  private boolean hasCompleteScan;
  private @Nullable Set<Long> filesWithRows;

  AttemptEvidence(List<TaskReport> unsortedReports) {
    reports = unsortedReports.stream().sorted(EXECUTION_ORDER).toList();
    // A sink may execute a scan several times. The nth complete report of each task forms the nth.
    Map<String, Map<Integer, List<TaskReport>>> scans = new LinkedHashMap<>();
    for (TaskReport report : reports) {
      if (report.isComplete() && report.failure() == null) {
        scans
            .computeIfAbsent(report.scanId(), id -> new HashMap<>())
            .computeIfAbsent(report.taskIndex(), index -> new ArrayList<>())
            .add(report);
      }
    }
    scans.values().forEach(tasks -> addScan(tasks.values()));
  }

  private void addScan(Collection<List<TaskReport>> tasks) {
    if (tasks.size() < tasks.iterator().next().get(0).taskCount()) {
      return;
    }
    hasCompleteScan = true;
    int executionCount = tasks.stream().mapToInt(List::size).max().orElse(0);
    for (int execution = 0; execution < executionCount; execution++) {
      Map<Long, SplitReport> files = new HashMap<>();
      for (List<TaskReport> task : tasks) {
        for (SplitReport split : task.get(Math.min(execution, task.size() - 1)).splits()) {
          files.merge(split.sequenceNumber(), split, AttemptEvidence::mergeSplits);
        }
      }
      files.forEach(
          (sequenceNumber, file) -> results.merge(sequenceNumber, file, this::mergeExecutions));
    }
  }

  private static SplitReport mergeSplits(SplitReport first, SplitReport second) {
    return new SplitReport(
        first.sequenceNumber(),
        first.outcome() == SplitReport.Outcome.READ ? second.outcome() : first.outcome(),
        first.versionRead() == null ? second.versionRead() : first.versionRead(),
        first.statistics().addSplit(second.statistics()));
  }

  /**
   * The sink may have written either execution, so the first version and any skip count. The row
   * count is the higher one, since a filter can lower it.
   */
  private SplitReport mergeExecutions(SplitReport first, SplitReport second) {
    if (!isSameVersion(first, second)) {
      ambiguousFiles.add(first.sequenceNumber());
    }
    ReadStatistics left = first.statistics();
    ReadStatistics right = second.statistics();
    return new SplitReport(
        first.sequenceNumber(),
        first.outcome() == SplitReport.Outcome.READ ? second.outcome() : first.outcome(),
        first.versionRead(),
        new ReadStatistics(
            Math.max(left.rowCount(), right.rowCount()),
            Math.max(left.rescuedRowCount(), right.rescuedRowCount()),
            left.checksum() == null && isSameVersion(first, second)
                ? right.checksum()
                : left.checksum()));
  }

  static boolean isSameVersion(SplitReport first, SplitReport second) {
    return Objects.equals(first.versionRead(), second.versionRead());
  }

  /** Returns the first failure after which no attempt of the same task succeeded. */
  Optional<Failure> findUnresolvedFailure() {
    Map<TaskId, List<TaskReport>> successes =
        reports.stream()
            .filter(report -> report.failure() == null)
            .collect(Collectors.groupingBy(AttemptEvidence::getTaskId));
    return reports.stream()
        .filter(report -> report.failure() != null)
        .filter(failed ->
            successes.getOrDefault(getTaskId(failed), List.of()).stream()
                .noneMatch(success -> resolvesFailure(success, failed)))
        .findFirst()
        .map(TaskReport::failure);
  }

  /** A later partial read, such as that of {@code isEmpty}, does not repeat the failed work. */
  private static boolean resolvesFailure(TaskReport success, TaskReport failed) {
    return success.stageId() == failed.stageId()
        || (success.stageId() > failed.stageId() && success.isComplete());
  }

  /** Whether the batch was planned into tasks, as opposed to accepted without a scan. */
  boolean hasScan() {
    return reports.stream().anyMatch(report -> !report.scanId().isEmpty());
  }

  private static TaskId getTaskId(TaskReport report) {
    return new TaskId(report.scanId(), report.taskIndex());
  }

  boolean hasCompleteScan() {
    return hasCompleteScan;
  }

  /** Returns null if no complete scan covered the file. */
  @Nullable SplitReport findResult(long sequenceNumber) {
    return results.get(sequenceNumber);
  }

  /** Whether two executions read different versions of the file. */
  boolean isAmbiguous(long sequenceNumber) {
    return ambiguousFiles.contains(sequenceNumber);
  }

  /** Whether the sink may have received rows of the file. */
  boolean mayHaveReturnedRows(long sequenceNumber) {
    if (filesWithRows == null) {
      filesWithRows =
          reports.stream()
              .flatMap(report -> report.splits().stream())
              .map(SplitReport::sequenceNumber)
              .collect(Collectors.toSet());
    }
    return filesWithRows.contains(sequenceNumber);
  }
}
