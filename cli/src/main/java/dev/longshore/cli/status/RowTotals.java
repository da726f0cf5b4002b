package dev.longshore.cli.status;

import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.LoadedRows;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.ReadStatistics;

/**
 * The rows of the ledger's committed files, without those that were replaced.
 *
 * @param uncountedFiles the files whose rows are not included, because the ledger has no count
 */
record RowTotals(long rows, long rescuedRows, long uncountedFiles) {
  static final RowTotals NONE = new RowTotals(0, 0, 0);

  RowTotals addEntry(FileEntry entry) {
    ReadStatistics statistics = LoadedRows.findStatistics(entry);
    return statistics == null
        ? new RowTotals(rows, rescuedRows, uncountedFiles + 1)
        : new RowTotals(
            rows + statistics.rowCount(),
            rescuedRows + statistics.rescuedRowCount(),
            uncountedFiles);
  }

  String formatText() {
    return Formatters.formatNumber(rows)
        + (rescuedRows == 0
            ? ""
            : ", " + Formatters.formatNumber(rescuedRows) + " with rescued data")
        + (uncountedFiles == 0
            ? ""
            : "; no count for " + Formatters.formatCount(uncountedFiles, "file"));
  }
}
