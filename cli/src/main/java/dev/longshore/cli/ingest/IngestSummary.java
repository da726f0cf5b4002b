package dev.longshore.cli.ingest;

import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.console.Printer;
import dev.longshore.core.store.Location;
import dev.longshore.format.schema.SchemaNotice;
import dev.longshore.table.load.LoadResult;
import dev.longshore.table.load.QuarantinedFile;
import java.util.ArrayList;
import java.util.List;

/**
 * The files and rows that one run added to its table.
 *
 * @param changedFiles the loaded files whose new content is not in the table
 * @param stopped whether the run was interrupted
 */
record IngestSummary(
    String table,
    long files,
    long bytes,
    long rows,
    long rescuedRows,
    List<String> newColumns,
    long skippedFiles,
    List<String> changedFiles,
    List<QuarantinedFile> quarantinedFiles,
    long millis,
    boolean stopped,
    List<OptionChange> changedOptions,
    List<SchemaNotice> notices) {
  private static final int MAX_LISTED_FILES = 10;

  static IngestSummary of(
      String table,
      LoadResult result,
      long millis,
      boolean stopped,
      List<OptionChange> changedOptions,
      List<SchemaNotice> notices) {
    return new IngestSummary(
        table,
        result.fileCount(),
        result.byteCount(),
        result.rowCount(),
        result.rescuedRowCount(),
        result.newColumns(),
        result.skippedFileCount(),
        result.changedFiles().stream().map(IngestSummary::formatPath).toList(),
        result.quarantinedFiles().stream()
            .map(file ->
                new QuarantinedFile(
                    formatPath(file.path()),
                    formatPath(file.copy()),
                    file.errorClass(),
                    file.reason()))
            .toList(),
        millis,
        stopped,
        changedOptions,
        notices);
  }

  static String formatQuarantined(QuarantinedFile file) {
    return "Quarantined %s as %s: %s"
        .formatted(formatPath(file.path()), formatPath(file.copy()), file.reason());
  }

  private static String formatPath(String location) {
    return Formatters.formatPath(Location.parse(location));
  }

  int toExitCode() {
    return ExitCode.of(changedFiles.isEmpty() && quarantinedFiles.isEmpty());
  }

  void printText(Printer out) {
    out.printLine(formatLine());
    if (!newColumns.isEmpty()) {
      out.printLine("New columns: " + String.join(", ", newColumns) + ".");
    }
    if (!changedFiles.isEmpty()) {
      changedFiles.stream()
          .limit(MAX_LISTED_FILES)
          .forEach(path -> out.printLine("Changed: " + path));
      out.printLine(
          "The table lacks the new content of %s. Run again with --on-change replace, append or ignore."
              .formatted(Formatters.formatCount(changedFiles.size(), "changed file")));
    }
  }

  private String formatLine() {
    List<String> clauses = new ArrayList<>();
    clauses.add(
        files == 0
            ? "No new files for " + table
            : "Loaded %s from %s (%s) into %s in %s"
                .formatted(
                    Formatters.formatCount(rows, "row"),
                    Formatters.formatCount(files, "file"),
                    Formatters.formatSize(bytes),
                    table,
                    Formatters.formatDuration(millis)));
    if (rescuedRows > 0) {
      clauses.add("rescued values of " + Formatters.formatCount(rescuedRows, "row"));
    }
    if (skippedFiles > 0) {
      clauses.add("skipped " + Formatters.formatCount(skippedFiles, "file"));
    }
    if (!quarantinedFiles.isEmpty()) {
      clauses.add("quarantined " + Formatters.formatCount(quarantinedFiles.size(), "file"));
    }
    return (stopped ? "Stopped. " : "") + String.join("; ", clauses) + ".";
  }
}
