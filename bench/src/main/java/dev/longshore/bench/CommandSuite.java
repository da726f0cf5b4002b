package dev.longshore.bench;

import java.util.List;
import java.util.Map;

/** Measures the wall-clock time of the commands on a small table, including JVM start-up. */
final class CommandSuite {

  private final BenchmarkEnvironment environment;

  CommandSuite(BenchmarkEnvironment environment) {
    this.environment = environment;
  }

  void run() throws Exception {
    BenchmarkSource small =
        environment.inputs.generateFiles(
            RecordShape.ORDERS, 100, 1, "csv", Map.of("header", "true"));
    String table = environment.newDirectoryPath().toString();
    environment.runLongshore("ingest", small.path(), table);
    for (String command : List.of("--help", "status", "files", "verify", "backfill", "doctor")) {
      String operand = command.equals("doctor") ? small.path() : table;
      double seconds = Timing.measureWarm(() -> environment.runLongshore(command, operand));
      environment.report.printMetric(
          "`longshore " + command + "`, small state",
          Report.formatTime(seconds),
          "",
          "under 1 s",
          seconds < 1);
    }
  }
}
