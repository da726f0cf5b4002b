package dev.longshore.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * {@code longshore ingest} into Delta as a whole process, with inference and commit, against
 * DuckDB's {@code COPY} to Parquet and against another build of Longshore.
 */
final class LoadSuite {
  private static final int RUN_COUNT = 3;
  private static final int LARGE_INPUT_COPIES = 5;
  private static final double LARGE_INPUT_TARGET = 1.5;
  private static final double SMALLER_INPUT_TARGET = 1 / 1.5;
  private static final double BASELINE_BUILD_TARGET = 4;
  private static final double MAX_SIZE_RATIO = 1.2;
  private static final double MAX_VERIFY_SECONDS = 3;

  /** Loads an input into a new directory. */
  @FunctionalInterface
  private interface Loader {
    void loadInto(Path outputDirectory) throws Exception;
  }

  private final BenchmarkEnvironment environment;
  private final String baselineLauncher;
  private final String baselineJavaHome;

  /** Both {@code baselineLauncher} and {@code baselineJavaHome} may be empty. */
  LoadSuite(BenchmarkEnvironment environment, String baselineLauncher, String baselineJavaHome) {
    this.environment = environment;
    this.baselineLauncher = baselineLauncher;
    this.baselineJavaHome = baselineJavaHome;
  }

  void run() throws Exception {
    // The first row also creates the launcher's cache, in a run that the median excludes.
    measureSmallFiles(
        "one small file",
        () ->
            environment.inputs.generateFiles(
                RecordShape.ORDERS, 100, 1, "csv", FormatSuite.HEADER));
    int fileCount = environment.scaleCount(50_000);
    measureSmallFiles(
        "%,d one-record files".formatted(fileCount),
        () -> environment.inputs.generateHourlyFiles(fileCount));
    measureSizes("nested JSON", () -> FormatSuite.createLargeJson(environment));
    measureSizes("CSV", () -> FormatSuite.createLargeCsv(environment));
    measureShape("CSV, 400 columns", RecordShape.WIDE, 100_000, "csv", FormatSuite.HEADER);
    measureShape("JSON, 15 of 100 fields", RecordShape.SPARSE, 1_000_000, "json", Map.of());
    measureShape("CSV, 5% dirty", RecordShape.DIRTY, 3_000_000, "csv", FormatSuite.HEADER);
    measureShape(
        "JSON, gzip", RecordShape.ORDERS, 2_000_000, "json", Map.of("compression", "gzip"));
    measureShape("Parquet", RecordShape.ORDERS, 6_000_000, "parquet", Map.of());
    measureRowAudit();
  }

  private void measureSmallFiles(String description, Callable<BenchmarkSource> input)
      throws Exception {
    String workload = "`ingest`, " + description;
    environment.runWorkload(
        workload,
        input,
        source -> {
          if (baselineLauncher.isEmpty()) {
            double seconds =
                Timing.measureWarm(() -> ingest(source, environment.newDirectoryPath()));
            environment.report.printMetric(workload, Report.formatTime(seconds), "", "", true);
          } else {
            compareLoaders(
                workload + ", against the baseline build",
                source,
                table -> ingestWithBaseline(source, table),
                BASELINE_BUILD_TARGET);
          }
        });
  }

  private void measureSizes(String description, Callable<BenchmarkSource> input) throws Exception {
    environment.runWorkload(
        "`ingest`, medium " + description,
        input,
        source -> {
          Path table = compareWithDuckDb(description, source, SMALLER_INPUT_TARGET);
          compareTableSize(description, table);
        });
    environment.runWorkload(
        "`ingest`, large " + description,
        () -> environment.inputs.generateCopies(input.call(), LARGE_INPUT_COPIES),
        source -> compareWithDuckDb(description, source, LARGE_INPUT_TARGET));
  }

  private void measureShape(
      String description, RecordShape shape, int rows, String format, Map<String, String> options)
      throws Exception {
    environment.runWorkload(
        "`ingest`, " + description,
        () ->
            environment.inputs.generateFiles(
                shape, environment.scaleCount(rows), 4, format, options),
        source -> compareWithDuckDb(description, source, 0));
  }

  private void measureRowAudit() throws Exception {
    int rowsPerCopy = environment.scaleCount(2_000_000);
    String workload = "`verify --rows`, %,d rows".formatted(rowsPerCopy * LARGE_INPUT_COPIES);
    environment.runWorkload(
        workload,
        () ->
            environment.inputs.generateCopies(
                environment.inputs.generateFiles(
                    RecordShape.ORDERS, rowsPerCopy, 4, "parquet", Map.of()),
                LARGE_INPUT_COPIES),
        source -> {
          Path table = environment.newDirectoryPath();
          ingest(source, table);
          double seconds =
              Timing.measureWarm(
                  () -> environment.runLongshore("verify", table.toString(), "--rows"));
          environment.report.printMetric(
              workload,
              Report.formatTime(seconds),
              "",
              "under %s s".formatted(Report.formatNumber(MAX_VERIFY_SECONDS)),
              seconds < MAX_VERIFY_SECONDS);
        });
  }

  private Path compareWithDuckDb(String description, BenchmarkSource source, double target)
      throws Exception {
    String workload =
        "`ingest`, %s, %s, against DuckDB %s"
            .formatted(
                description,
                formatSize(sumFileSizes(Path.of(source.path()), ".*")),
                DuckDb.getVersion());
    return compareLoaders(workload, source, output -> DuckDb.copyToParquet(source, output), target);
  }

  /** Alternates the two loaders, checks their last outputs, and returns Longshore's table. */
  private Path compareLoaders(
      String workload, BenchmarkSource source, Loader baseline, double target) throws Exception {
    Path table = environment.newDirectoryPath();
    Path baselineOutput = environment.newDirectoryPath();
    List<Double> times = new ArrayList<>();
    List<Double> baselineTimes = new ArrayList<>();
    for (int run = 0; run < RUN_COUNT; run++) {
      table = replaceDirectory(table);
      times.add(measureLoad(output -> ingest(source, output), table));
      baselineOutput = replaceDirectory(baselineOutput);
      baselineTimes.add(measureLoad(baseline, baselineOutput));
    }
    computeDigest(table, source).requireSame(computeDigest(baselineOutput, source), workload);
    FileUtils.deleteDirectory(baselineOutput.toFile());
    environment.report.printTimes(
        workload, Timing.computeMedian(times), Timing.computeMedian(baselineTimes), target);
    return table;
  }

  /** Spark writes the same columns and types, in the same order of rows. */
  private void compareTableSize(String description, Path table) throws IOException {
    Path sparkOutput = environment.newDirectoryPath();
    readOutput(table).write().parquet(sparkOutput.toString());
    long size = sumFileSizes(table, "[^._].*\\.parquet");
    long sparkSize = sumFileSizes(sparkOutput, "[^._].*\\.parquet");
    environment.report.printMetric(
        "Table size, %s, against Spark's writer".formatted(description),
        formatSize(size),
        formatSize(sparkSize),
        "at most %sx".formatted(Report.formatNumber(MAX_SIZE_RATIO)),
        size <= MAX_SIZE_RATIO * sparkSize);
  }

  private void ingest(BenchmarkSource source, Path table) throws Exception {
    environment.runLongshore("ingest", source.path(), table.toString());
  }

  private void ingestWithBaseline(BenchmarkSource source, Path table) throws Exception {
    String javaHome =
        baselineJavaHome.isEmpty() ? System.getProperty("java.home") : baselineJavaHome;
    environment.runProcess(
        List.of(
            "env",
            "JAVA_HOME=" + javaHome,
            baselineLauncher,
            "ingest",
            source.path(),
            table.toString()));
  }

  private static double measureLoad(Loader loader, Path outputDirectory) throws Exception {
    return Timing.measureOnce(() -> loader.loadInto(outputDirectory));
  }

  /** Deletes an output, so that writing it back to the disk does not slow down the next run. */
  private Path replaceDirectory(Path directory) throws IOException {
    FileUtils.deleteDirectory(directory.toFile());
    return environment.newDirectoryPath();
  }

  /** Converts to the generated schema, because loaders infer other widths and orders of fields. */
  private RowDigest computeDigest(Path output, BenchmarkSource source) {
    StructType schema = StructType.fromDDL(source.schema()).toNullable();
    Column[] columns = Stream.of(schema.fields()).map(LoadSuite::castScalar).toArray(Column[]::new);
    return RowDigest.of(readOutput(output).select(columns).to(schema), source.getColumnNames());
  }

  private static Column castScalar(StructField field) {
    Column column = functions.col(field.name());
    return field.dataType() instanceof StructType || field.dataType() instanceof ArrayType
        ? column
        : column.cast(field.dataType()).as(field.name());
  }

  private Dataset<Row> readOutput(Path output) {
    String format = Files.exists(output.resolve("_delta_log")) ? "delta" : "parquet";
    return environment.spark.read().format(format).load(output.toString());
  }

  private static long sumFileSizes(Path directory, String namePattern) throws IOException {
    return InputGenerator.listFiles(directory).stream()
        .filter(file -> file.getFileName().toString().matches(namePattern))
        .mapToLong(file -> file.toFile().length())
        .sum();
  }

  private static String formatSize(long bytes) {
    return Report.formatNumber(bytes / 1e6) + " MB";
  }
}
