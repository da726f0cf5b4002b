package dev.longshore.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/** Measures moving ingested local files to an archive, and its effect on ingestion time. */
final class CleanupSuite {
  private static final int PAIRS = 5;

  private final BenchmarkEnvironment environment;
  private final int fileCount;
  private final BenchmarkSource original;

  CleanupSuite(BenchmarkEnvironment environment) throws IOException {
    this.environment = environment;
    fileCount = environment.scaleCount(100_000);
    original = environment.inputs.generateHourlyFiles(fileCount);
  }

  void run() throws Exception {
    if (environment.generatesOnly) {
      return;
    }
    List<Double> timesWithoutCleanup = new ArrayList<>();
    List<Double> timesWithCleanup = new ArrayList<>();
    measureIngestion(original);
    for (int pair = 0; pair < PAIRS; pair++) {
      timesWithoutCleanup.add(measureIngestion(copySource()));
      timesWithCleanup.add(measureIngestion(enableMove(copySource())));
    }
    double slowdown =
        Timing.computeMedian(timesWithCleanup) / Timing.computeMedian(timesWithoutCleanup) - 1;
    environment.report.printMetric(
        "Ingestion of %,d files slowed by clean-up".formatted(fileCount),
        "%.1f%%".formatted(100 * slowdown),
        "",
        "under 10%",
        slowdown < 0.1);

    double longshoreResult = measureCleanup(BenchmarkSource::loadWithLongshore, this::enableMove);
    environment
        .spark
        .conf()
        .set(
            "spark.sql.streaming.fileSource.cleaner.numThreads",
            2L * Runtime.getRuntime().availableProcessors());
    double sparkResult =
        measureCleanup(
            BenchmarkSource::loadWithSpark,
            source ->
                source
                    .withOption("cleanSource", "archive")
                    .withOption("sourceArchiveDir", environment.newDirectoryPath()));
    environment.report.printTimes(
        "%,d local files moved by clean-up".formatted(fileCount), longshoreResult, sparkResult, 5);
  }

  private BenchmarkSource enableMove(BenchmarkSource source) {
    return source
        .withOption("cloudFiles.cleanSource", "MOVE")
        .withOption("cloudFiles.cleanSource.retentionDuration", "0 seconds")
        .withOption("cloudFiles.cleanSource.moveDestination", environment.newDirectoryPath());
  }

  /** Measures ten batches, so that clean-up runs concurrently with nine of them. */
  private double measureIngestion(BenchmarkSource source) throws Exception {
    System.gc();
    long startTime = System.currentTimeMillis();
    StreamingQuery query =
        Queries.runAvailableNow(
            source.withOption("cloudFiles.maxFilesPerTrigger", fileCount / 10).loadWithLongshore(),
            environment.newDirectoryPath());
    Timing.checkState(Queries.countInputRows(query) == fileCount, "Clean-up changed the rows");
    return Queries.getProgress(query).stream()
        .filter(batch -> batch.numInputRows() > 0)
        .mapToDouble(batch ->
            (Instant.parse(batch.timestamp()).toEpochMilli() - startTime) / 1000.0
                + Queries.getDurationSeconds(batch))
        .max()
        .orElseThrow();
  }

  /** Measures from a restart until all files are moved. Spark cleans only when a new batch runs. */
  private double measureCleanup(
      Function<BenchmarkSource, Dataset<Row>> stream, UnaryOperator<BenchmarkSource> enableCleanup)
      throws Exception {
    BenchmarkSource source = copySource();
    Path checkpoint = environment.newDirectoryPath();
    Queries.runAvailableNow(stream.apply(source), checkpoint);
    Deque<Path> remainingFiles = new ArrayDeque<>(InputGenerator.listFiles(Path.of(source.path())));
    Path next = Path.of(source.path(), InputGenerator.formatHourlyName(fileCount));
    Files.createDirectories(next.getParent());
    Files.writeString(next, InputGenerator.formatReading(fileCount));
    InputGenerator.waitUntilSettled();
    try {
      return Timing.measureOnce(() -> {
        StreamingQuery query =
            Queries.startQuery(
                stream.apply(enableCleanup.apply(source)),
                checkpoint,
                Trigger.ProcessingTime("1 minute"));
        Timing.waitUntil(() -> {
          while (!remainingFiles.isEmpty() && !remainingFiles.element().toFile().exists()) {
            remainingFiles.remove();
          }
          return remainingFiles.isEmpty() || !query.isActive();
        });
        Timing.checkState(remainingFiles.isEmpty(), "The query ended: " + query.exception());
      });
    } finally {
      for (StreamingQuery query : environment.spark.streams().active()) {
        query.stop();
      }
    }
  }

  private BenchmarkSource copySource() throws IOException {
    Path directory = environment.newDirectoryPath();
    for (int i = 0; i < fileCount; i++) {
      String name = InputGenerator.formatHourlyName(i);
      Files.createDirectories(directory.resolve(name).getParent());
      Files.createLink(directory.resolve(name), Path.of(original.path(), name));
    }
    InputGenerator.waitUntilSettled();
    return original.withPath(directory.toString());
  }
}
