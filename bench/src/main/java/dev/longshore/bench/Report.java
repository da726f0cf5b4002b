package dev.longshore.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.NumberFormat;
import java.util.Locale;

/**
 * Prints each result as a row of one Markdown table, as soon as it is known. The baseline is Spark
 * unless the row names another.
 */
final class Report {
  private final boolean checksTargets;

  Report(boolean checksTargets) {
    this.checksTargets = checksTargets;
    System.out.printf(
        "%d cores, Java %s%n%n", Runtime.getRuntime().availableProcessors(), Runtime.version());
    System.out.println(
        "| Work | Longshore | Baseline | Ratio | Target | DuckDB |\n|---|--:|--:|--:|---|--:|");
  }

  /** Prints both times and their ratio. {@code target} is the required speed-up, or 0 for none. */
  void printTimes(String workload, double longshoreResult, double sparkResult, double target) {
    printTimes(workload, longshoreResult, sparkResult, target, "");
  }

  void printTimes(
      String workload, double longshoreResult, double sparkResult, double target, String duckDb) {
    String targetCell =
        target == 0
            ? ""
            : formatTarget(formatNumber(target) + "x", sparkResult / longshoreResult >= target);
    printRow(
        workload,
        formatTime(longshoreResult),
        formatTime(sparkResult),
        formatNumber(sparkResult / longshoreResult) + "x",
        targetCell,
        duckDb);
  }

  void printRates(String workload, double longshoreResult, double sparkResult, double target) {
    printRow(
        workload,
        formatNumber(longshoreResult) + "/s",
        formatNumber(sparkResult) + "/s",
        formatNumber(longshoreResult / sparkResult) + "x",
        formatTarget(formatNumber(target) + "x", longshoreResult / sparkResult >= target),
        "");
  }

  void printMetric(
      String workload, String longshoreResult, String sparkResult, String target, boolean isMet) {
    printRow(workload, longshoreResult, sparkResult, "", formatTarget(target, isMet), "");
  }

  static String formatTime(double seconds) {
    return seconds < 1 ? formatNumber(1000 * seconds) + " ms" : formatNumber(seconds) + " s";
  }

  /** Rounds to three significant digits. */
  static String formatNumber(double value) {
    return NumberFormat.getInstance(Locale.ROOT)
        .format(BigDecimal.valueOf(value).round(new MathContext(3)));
  }

  private String formatTarget(String target, boolean isMet) {
    return isMet || !checksTargets ? target : target + ", **missed**";
  }

  private static void printRow(String... cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }
}
