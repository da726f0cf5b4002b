package dev.longshore.cli.audit;

import dev.longshore.cli.audit.VerificationResult.Finding;
import dev.longshore.cli.audit.VerificationResult.RowSummary;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.LoadedRows;
import dev.longshore.cli.state.PathColumns;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.StreamOffset;
import dev.longshore.table.audit.PathColumn;
import dev.longshore.table.audit.RowCounter;
import dev.longshore.table.audit.RowCounter.RowCounts;
import dev.longshore.table.audit.SourcePaths;
import dev.longshore.table.commit.Table;
import dev.longshore.table.commit.TableSnapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Compares each file's rows in a table with the count in the ledger. One instance runs once.
 *
 * <p>A batch is planned, then committed to the table, then to the checkpoint. So the table version,
 * read after the checkpoint, has every batch that was committed there and none that is planned only
 * later. The files of the batches in between are not compared.
 */
final class RowVerifier {
  /** Why a file is not compared on its own. The names are printed. */
  private enum ExclusionReason {
    LOADING,
    BEFORE_COLUMN,
    FORGOTTEN
  }

  record Result(List<Finding> findings, RowSummary summary) {}

  /**
   * What the ledger records for one path.
   *
   * @param rowCount null if unknown
   * @param sequenceNumber that of the path's last entry
   */
  private record Expectation(@Nullable Long rowCount, long sequenceNumber) {
    static Expectation of(FileEntry entry) {
      ReadStatistics statistics = LoadedRows.findStatistics(entry);
      return new Expectation(
          statistics == null ? null : statistics.rowCount(), entry.sequenceNumber());
    }

    Expectation add(Expectation later) {
      return new Expectation(
          rowCount == null || later.rowCount == null ? null : rowCount + later.rowCount,
          later.sequenceNumber);
    }
  }

  private final List<SourceCheckpoint> checkpoints;
  private final Map<String, Expectation> expectations = new HashMap<>();
  private final Set<String> loadingPaths = new HashSet<>();
  private final List<Finding> findings = new ArrayList<>();
  private final Map<String, Long> exclusionCounts = new TreeMap<>();

  /** Takes all sources of a query, since their rows share its table. */
  RowVerifier(List<SourceCheckpoint> checkpoints) {
    this.checkpoints = checkpoints;
  }

  Result verifyRows(Table table, String columnName, Configuration hadoop) throws IOException {
    TableSnapshot snapshot = PathColumns.requireSnapshot(table);
    PathColumn column = PathColumns.requireColumn(table, snapshot, columnName);
    for (SourceCheckpoint checkpoint : checkpoints) {
      addExpectations(checkpoint);
      addLoadingPaths(checkpoint);
    }
    RowCounts counts = RowCounter.countRows(snapshot, column, hadoop);
    String tablePath = Formatters.formatPath(table.getLocation());
    compareKnownFiles(counts, tablePath);
    reportUnknownFiles(counts);
    loadingPaths.forEach(path -> countExclusion(ExclusionReason.LOADING));
    findings.sort(Comparator.comparing(Finding::path));
    return new Result(
        findings,
        new RowSummary(
            tablePath,
            snapshot.getVersion(),
            column.getName(),
            counts.byPath().values().stream().reduce(counts.unattributedRowCount(), Long::sum),
            counts.byPath().size(),
            exclusionCounts));
  }

  private void addLoadingPaths(SourceCheckpoint checkpoint) throws IOException {
    long committed = checkpoint.snapshot().committedSequenceNumber();
    long planned =
        checkpoint.log().readPlannedOffset().map(StreamOffset::sequenceNumber).orElse(0L);
    if (planned > committed) {
      Location root = checkpoint.getLoadPath();
      SourceCheckpoint.readSource(checkpoint.log())
          .orElse(checkpoint)
          .snapshot()
          .ledger()
          .forEach(committed, planned, entry -> loadingPaths.add(toPath(root, entry)));
    }
  }

  private void addExpectations(SourceCheckpoint checkpoint) throws IOException {
    Location root = checkpoint.getLoadPath();
    checkpoint.forEachEntry(entry ->
        expectations.merge(
            toPath(root, entry),
            Expectation.of(entry),
            (earlier, later) -> entry.hasReplacedEarlierRows() ? later : earlier.add(later)));
  }

  private static String toPath(Location root, FileEntry entry) {
    return SourcePaths.toCanonicalPath(root.withKey(entry.file().key()));
  }

  private void compareKnownFiles(RowCounts counts, String tablePath) {
    long firstAttributedNumber = findFirstAttributedNumber(counts);
    Expectation beforeColumn = new Expectation(0L, 0);
    for (Map.Entry<String, Expectation> file : expectations.entrySet()) {
      Long expected = file.getValue().rowCount;
      long actual = counts.byPath().getOrDefault(file.getKey(), 0L);
      if (loadingPaths.contains(file.getKey()) || (expected != null && expected == actual)) {
        continue;
      }
      if (file.getValue().sequenceNumber < firstAttributedNumber && actual == 0) {
        beforeColumn = beforeColumn.add(file.getValue());
        countExclusion(ExclusionReason.BEFORE_COLUMN);
      } else {
        Problem problem = expected == null ? Problem.UNKNOWN_COUNT : Problem.ROWS_DIFFER;
        findings.add(
            Finding.ofRows(problem, SourcePaths.decodePath(file.getKey()), expected, actual));
      }
    }
    Long expected = beforeColumn.rowCount;
    if (expected == null || expected != counts.unattributedRowCount()) {
      findings.add(
          Finding.ofRows(
              Problem.UNATTRIBUTED_ROWS, tablePath, expected, counts.unattributedRowCount()));
    }
  }

  /**
   * Rows without a path may belong to the files before the returned sequence number, which were
   * loaded before the table had the column. Only their total can be compared.
   */
  private long findFirstAttributedNumber(RowCounts counts) {
    return counts.unattributedRowCount() == 0
        ? 0
        : expectations.entrySet().stream()
            .filter(file -> counts.byPath().containsKey(file.getKey()))
            .mapToLong(file -> file.getValue().sequenceNumber)
            .min()
            .orElse(Long.MAX_VALUE);
  }

  private void reportUnknownFiles(RowCounts counts) {
    boolean hasExpiredEntries =
        checkpoints.stream().anyMatch(source -> source.getLedgerState().expiredBefore() != 0);
    counts
        .byPath()
        .forEach((path, rowCount) -> {
          if (expectations.containsKey(path) || loadingPaths.contains(path)) {
            return;
          }
          if (hasExpiredEntries) {
            countExclusion(ExclusionReason.FORGOTTEN);
          } else {
            findings.add(
                Finding.ofRows(Problem.UNKNOWN_FILE, SourcePaths.decodePath(path), null, rowCount));
          }
        });
  }

  private void countExclusion(ExclusionReason reason) {
    exclusionCounts.merge(Formatters.formatEnum(reason), 1L, Long::sum);
  }
}
