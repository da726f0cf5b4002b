package dev.longshore.cli.audit;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.console.Printer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The output of {@code verify} for one source. The component names are its JSON keys.
 *
 * @param rows null unless the table was read
 */
record VerificationResult(
    String source,
    boolean complete,
    long listed,
    Map<String, Long> excused,
    List<Finding> problems,
    @Nullable RowSummary rows) {

  /** One problem. The source gives its size and time, and the table its row counts. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Finding(
      Problem problem,
      String path,
      @Nullable Long size,
      @Nullable String modified,
      @Nullable Long expectedRows,
      @Nullable Long actualRows) {
    static Finding ofRows(
        Problem problem, String path, @Nullable Long expectedRows, long actualRows) {
      return new Finding(problem, path, null, null, expectedRows, actualRows);
    }

    List<String> toCells() {
      if (actualRows == null) {
        return List.of(problem.toString(), path);
      }
      String actual =
          Formatters.formatCount(actualRows, "row")
              + (problem == Problem.UNATTRIBUTED_ROWS ? " without a file" : " in the table");
      String expected =
          expectedRows == null
              ? "no count in the ledger"
              : Formatters.formatNumber(expectedRows) + " in the ledger";
      return List.of(problem.toString(), path, actual + ", " + expected);
    }
  }

  /**
   * What {@code --rows} read.
   *
   * @param files the distinct paths in the table
   * @param excused the number of files that were not compared one by one, by reason
   */
  record RowSummary(
      String table, long version, String column, long rows, long files, Map<String, Long> excused) {
    String formatLine() {
      return "Counted %s of %s in %s%s."
          .formatted(
              Formatters.formatCount(rows, "row"),
              Formatters.formatCount(files, "file"),
              table,
              formatCounts("; excused: ", excused));
    }
  }

  void printText(Printer out) {
    out.printTable(problems.stream().map(Finding::toCells).toList());
    if (rows != null) {
      out.printLine(rows.formatLine());
    }
    Map<String, Long> counts =
        problems.stream()
            .collect(
                Collectors.groupingBy(
                    finding -> finding.problem.toString(), TreeMap::new, Collectors.counting()));
    out.printLine(
        "%s: %s in %s%s%s."
            .formatted(
                complete ? (problems.isEmpty() ? "Complete" : "Accepted") : "Not complete",
                Formatters.formatCount(listed, "file"),
                source,
                formatCounts("; ", counts),
                formatCounts("; excused: ", excused)));
  }

  private static String formatCounts(String prefix, Map<String, Long> counts) {
    return counts.isEmpty()
        ? ""
        : counts.entrySet().stream()
            .map(count -> Formatters.formatNumber(count.getValue()) + " " + count.getKey())
            .collect(Collectors.joining(", ", prefix, ""));
  }
}
