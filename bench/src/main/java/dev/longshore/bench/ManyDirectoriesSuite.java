package dev.longshore.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/** A continuous stream on local hourly directories of one file each: restart, idle CPU, latency. */
final class ManyDirectoriesSuite {
  private static final Duration IDLE_DURATION = Duration.ofSeconds(10);
  private static final int NEW_FILE_COUNT = 6;

  private final BenchmarkEnvironment environment;
  private final int directoryCount;

  ManyDirectoriesSuite(BenchmarkEnvironment environment) {
    this.environment = environment;
    directoryCount = environment.scaleCount(100_000);
  }

  void run() throws Exception {
    // The default settleTime would add its second to the latency.
    BenchmarkSource source =
        environment
            .inputs
            .generateHourlyDirectories(directoryCount)
            .withOption("cloudFiles.settleTime", "0 seconds");
    if (environment.generatesOnly) {
      return;
    }
    // An aborted run leaves its new files in the cached input.
    deleteNewFiles(source);
    Path checkpoint = environment.newDirectoryPath();
    Queries.commitWithoutReading(source.loadWithLongshore(), checkpoint);

    double restartSeconds = Timing.measureWarm(() -> startUntilIdle(source, checkpoint).stop());
    printSeconds("`processAllAvailable()` after a restart", restartSeconds, 3);
    StreamingQuery query = startUntilIdle(source, checkpoint);
    try {
      double coreCount = measureIdleCores();
      environment.report.printMetric(
          "%,d directories: idle stream, whole process".formatted(directoryCount),
          Report.formatNumber(coreCount) + " cores",
          "",
          "under 0.05",
          coreCount < 0.05);
      printSeconds(
          "a new file in a recent directory, slowest of " + (NEW_FILE_COUNT - 1),
          measureMaxLatency(source, query),
          1);
    } finally {
      query.stop();
      deleteNewFiles(source);
    }
  }

  private static StreamingQuery startUntilIdle(BenchmarkSource source, Path checkpoint)
      throws Exception {
    StreamingQuery query =
        Queries.startQuery(source.loadWithLongshore(), checkpoint, Trigger.ProcessingTime(0));
    query.processAllAvailable();
    Timing.checkState(Queries.countInputRows(query) == 0, "A restart read rows");
    return query;
  }

  private static double measureIdleCores() throws InterruptedException {
    // The JIT compiler is still busy with the restart at first.
    Thread.sleep(IDLE_DURATION);
    Duration startCpuTime = getProcessCpuTime();
    long startTime = System.nanoTime();
    Thread.sleep(IDLE_DURATION);
    return (double) getProcessCpuTime().minus(startCpuTime).toNanos()
        / (System.nanoTime() - startTime);
  }

  private static Duration getProcessCpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  /** Returns the longest time from a file's write to the commit of its batch. */
  private double measureMaxLatency(BenchmarkSource source, StreamingQuery query) throws Exception {
    List<Double> latencies = new ArrayList<>();
    for (int index = 0; index < NEW_FILE_COUNT; index++) {
      // Each file arrives at another phase of the idle interval.
      Thread.sleep(1000 + 1000L * index / NEW_FILE_COUNT);
      int expectedRowCount = index + 1;
      Path file = getNewFilePath(source, index);
      latencies.add(
          Timing.measureOnce(() -> {
            Files.writeString(file, InputGenerator.formatReading(expectedRowCount));
            Timing.waitUntil(() -> Queries.countInputRows(query) == expectedRowCount);
          }));
    }
    // The first file warms up the reader.
    return Collections.max(latencies.subList(1, NEW_FILE_COUNT));
  }

  private Path getNewFilePath(BenchmarkSource source, int index) {
    String existingName = InputGenerator.formatHourlyName(directoryCount - 1 - index % 2, 1);
    return Path.of(source.path(), existingName).resolveSibling("part-new-" + index + ".json");
  }

  private void deleteNewFiles(BenchmarkSource source) throws IOException {
    for (int index = 0; index < NEW_FILE_COUNT; index++) {
      Files.deleteIfExists(getNewFilePath(source, index));
    }
  }

  private void printSeconds(String workload, double seconds, int targetSeconds) {
    environment.report.printMetric(
        "%,d directories: %s".formatted(directoryCount, workload),
        Report.formatTime(seconds),
        "",
        "under %d s".formatted(targetSeconds),
        seconds < targetSeconds);
  }
}
