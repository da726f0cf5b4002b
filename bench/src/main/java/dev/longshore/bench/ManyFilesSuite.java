package dev.longshore.bench;

import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * One-record JSON files in hourly directories on local disk: a first run, a restart and an idle
 * poll.
 */
final class ManyFilesSuite {
  private final BenchmarkEnvironment environment;

  ManyFilesSuite(BenchmarkEnvironment environment) {
    this.environment = environment;
  }

  void run() throws Exception {
    if (environment.generatesOnly) {
      environment.inputs.generateHourlyFiles(environment.scaleCount(50_000));
      environment.inputs.generateHourlyFiles(environment.scaleCount(500_000));
      return;
    }
    measureFirstRun("one-record files, local", environment.scaleCount(50_000), 20);
    environment.spark.conf().unset(BenchmarkEnvironment.OPEN_COST);
    measureFirstRun(
        "one-record files, Spark's open cost left at its default",
        environment.scaleCount(50_000),
        20);
    environment
        .spark
        .conf()
        .set(BenchmarkEnvironment.OPEN_COST, BenchmarkEnvironment.BEST_OPEN_COST);

    int count = environment.scaleCount(500_000);
    BenchmarkComparison comparison = measureFirstRun("files: first run", count, 20);
    BenchmarkSource source = environment.inputs.generateHourlyFiles(count);
    Path longshoreResult = comparison.longshore().checkpoint();
    Path sparkResult = comparison.spark().checkpoint();
    environment.report.printTimes(
        "%,d files: restart with nothing new".formatted(count),
        measureRestart(source::loadWithLongshore, longshoreResult),
        measureRestart(source::loadWithSpark, sparkResult),
        20);
    environment.report.printTimes(
        "%,d files: idle poll".formatted(count),
        Queries.measureIdlePoll(source.loadWithLongshore(), longshoreResult),
        Queries.measureIdlePoll(source.loadWithSpark(), sparkResult),
        100);
    double seconds =
        Timing.measureWarm(() -> environment.runLongshore("verify", longshoreResult.toString()));
    environment.report.printMetric(
        "%,d files: `longshore verify`".formatted(count),
        Report.formatTime(seconds),
        "",
        "under 10 s",
        seconds < 10);
  }

  private BenchmarkComparison measureFirstRun(String description, int count, double target)
      throws Exception {
    String workload = "%,d %s".formatted(count, description);
    BenchmarkComparison comparison =
        BenchmarkComparison.compareSources(
            environment, workload, environment.inputs.generateHourlyFiles(count));
    environment.report.printTimes(
        workload, comparison.longshore().seconds(), comparison.spark().seconds(), target);
    return comparison;
  }

  private static double measureRestart(Supplier<Dataset<Row>> stream, Path checkpoint)
      throws Exception {
    return Timing.measureWarm(() ->
        Timing.checkState(
            Queries.countInputRows(Queries.runAvailableNow(stream.get(), checkpoint)) == 0,
            "A restart read rows"));
  }
}
