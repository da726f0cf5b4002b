package dev.longshore.bench;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;

/** Each format and shape of record, inference, SQL and a Delta sink. */
final class FormatSuite {
  static final Map<String, String> HEADER = Map.of("header", "true");
  private static final double PARITY_RATIO = 1;

  private final BenchmarkEnvironment environment;

  FormatSuite(BenchmarkEnvironment environment) {
    this.environment = environment;
  }

  void run() throws Exception {
    Callable<BenchmarkSource> json = () -> createLargeJson(environment);
    Callable<BenchmarkSource> csv = () -> createLargeCsv(environment);
    measureParsing("Large nested JSON, typed", 3, json);
    measureParsing("Large nested JSON, all strings", 2, () -> withStringSchema(json.call()));
    measureParsing("Large CSV, typed", 5, csv);
    measureParsing("Large CSV, all strings", 4, () -> withStringSchema(csv.call()));
    measureInference("Inference, large JSON", json);
    measureInference("Inference, large CSV", csv);
    measureReadFiles("`read_files`, large JSON", json);
    measureReadFiles("`read_files`, large CSV", csv);
    measureDeltaWrite("Large JSON into Delta", json);
    measureRecordShapes();
    measureOtherFormats();
  }

  static BenchmarkSource createLargeJson(BenchmarkEnvironment environment) throws IOException {
    return environment.inputs.generateFiles(
        RecordShape.EVENTS, environment.scaleCount(1_600_000), 4, "json", Map.of());
  }

  static BenchmarkSource createLargeCsv(BenchmarkEnvironment environment) throws IOException {
    return environment.inputs.generateFiles(
        RecordShape.ORDERS, environment.scaleCount(3_000_000), 4, "csv", HEADER);
  }

  private void measureRecordShapes() throws Exception {
    String cleanSchema = RecordShape.ORDERS.generateRows(environment.spark, 1, 1).schema().toDDL();
    for (String format : List.of("json", "csv")) {
      String name = format.toUpperCase(Locale.ROOT);
      Map<String, String> options = format.equals("csv") ? HEADER : Map.of();
      Map<String, String> gzip = new HashMap<>(options);
      gzip.put("compression", "gzip");
      measureParsing(
          name + ", gzip",
          PARITY_RATIO,
          () -> createLargeFiles(RecordShape.ORDERS, 1_000_000, format, gzip));
      measureParsing(
          name + ", 400 columns",
          PARITY_RATIO,
          () -> createLargeFiles(RecordShape.WIDE, 30_000, format, options));
      measureRead(
          name + ", 5% dirty",
          PARITY_RATIO,
          () ->
              createLargeFiles(RecordShape.DIRTY, 1_000_000, format, options)
                  .withSchema(cleanSchema));
    }
    measureParsing(
        "JSON, 12 levels deep",
        PARITY_RATIO,
        () -> createLargeFiles(RecordShape.DEEP, 500_000, "json", Map.of()));
  }

  private void measureOtherFormats() throws Exception {
    Map<String, String> xml = Map.of("rowTag", "order");
    measureRead(
        "Large Parquet",
        PARITY_RATIO,
        () -> createLargeFiles(RecordShape.ORDERS, 6_000_000, "parquet", Map.of()));
    measureRead(
        "Large nested Parquet",
        PARITY_RATIO,
        () -> createLargeFiles(RecordShape.EVENTS, 2_000_000, "parquet", Map.of()));
    measureRead(
        "Large ORC",
        PARITY_RATIO,
        () -> createLargeFiles(RecordShape.ORDERS, 6_000_000, "orc", Map.of()));
    measureFilteredRead("Large Parquet, filter on 1% of the ids", "parquet");
    measureFilteredRead("Large ORC, filter on 1% of the ids", "orc");
    measureRead(
        "Large Avro",
        PARITY_RATIO,
        () -> createLargeFiles(RecordShape.ORDERS, 3_000_000, "avro", Map.of()));
    measureRead(
        "Large XML", PARITY_RATIO, () -> createLargeFiles(RecordShape.ORDERS, 200_000, "xml", xml));
    measureRead(
        "Large text",
        PARITY_RATIO,
        () -> createLargeFiles(RecordShape.LINES, 5_000_000, "text", Map.of()));
    measureRead(
        "Small Parquet files", 3, () -> createSmallFiles(RecordShape.ORDERS, "parquet", Map.of()));
    measureRead(
        "Small CSV files", PARITY_RATIO, () -> createSmallFiles(RecordShape.ORDERS, "csv", HEADER));
    measureRead(
        "Small ORC files",
        PARITY_RATIO,
        () -> createSmallFiles(RecordShape.ORDERS, "orc", Map.of()));
    measureRead(
        "Small Avro files",
        PARITY_RATIO,
        () -> createSmallFiles(RecordShape.ORDERS, "avro", Map.of()));
    measureRead(
        "Small XML files", PARITY_RATIO, () -> createSmallFiles(RecordShape.ORDERS, "xml", xml));
    measureRead(
        "Small text files",
        PARITY_RATIO,
        () -> createSmallFiles(RecordShape.LINES, "text", Map.of()));
    measureRead(
        "Small binary files",
        PARITY_RATIO,
        () -> toBinaryFileSource(createSmallFiles(RecordShape.LINES, "text", Map.of())));
    measureRead(
        "Large binary files",
        PARITY_RATIO,
        () ->
            toBinaryFileSource(
                environment.inputs.generateFiles(
                    RecordShape.LINES, environment.scaleCount(5_000_000), 100, "text", Map.of())));
    measureInference(
        "Inference, 1,000 small JSON files",
        () -> environment.inputs.generateFiles(RecordShape.EVENTS, 20_000, 1000, "json", Map.of()));
  }

  private BenchmarkSource createLargeFiles(
      RecordShape records, int rows, String format, Map<String, String> options)
      throws IOException {
    return environment.inputs.generateFiles(
        records, environment.scaleCount(rows), 4, format, options);
  }

  private BenchmarkSource createSmallFiles(
      RecordShape records, String format, Map<String, String> options) throws IOException {
    int files = environment.scaleCount(3000);
    return environment.inputs.generateFiles(records, 20 * files, files, format, options);
  }

  private static BenchmarkSource withStringSchema(BenchmarkSource source) {
    return source.withSchema(
        source.getColumnNames().stream()
            .map(name -> name + " STRING")
            .collect(Collectors.joining(", ")));
  }

  private static BenchmarkSource toBinaryFileSource(BenchmarkSource source) {
    String schema = "path STRING, modificationTime TIMESTAMP, length BIGINT, content BINARY";
    return new BenchmarkSource(source.spark(), "binaryFile", schema, source.path(), Map.of());
  }

  private void measureRead(String workload, double target, Callable<BenchmarkSource> input)
      throws Exception {
    environment.runWorkload(
        workload,
        input,
        source -> {
          BenchmarkComparison comparison =
              BenchmarkComparison.compareSources(environment, workload, source);
          environment.report.printTimes(
              workload, comparison.longshore().seconds(), comparison.spark().seconds(), target);
        });
  }

  private void measureFilteredRead(String workload, String format) throws Exception {
    String condition = "id < " + environment.scaleCount(60_000);
    environment.runWorkload(
        workload,
        () -> createLargeFiles(RecordShape.ORDERS, 6_000_000, format, Map.of()),
        source -> {
          BenchmarkComparison comparison =
              BenchmarkComparison.compareQueries(
                  environment, workload, source, rows -> rows.where(condition));
          environment.report.printTimes(
              workload,
              comparison.longshore().seconds(),
              comparison.spark().seconds(),
              PARITY_RATIO);
        });
  }

  private void measureParsing(String workload, double target, Callable<BenchmarkSource> input)
      throws Exception {
    environment.runWorkload(
        workload,
        input,
        source -> {
          BenchmarkComparison comparison =
              BenchmarkComparison.compareSources(environment, workload, source);
          String duckDb =
              Report.formatTime(
                  DuckDb.measureSeconds(source, comparison.longshore().digest().rowCount()));
          environment.report.printTimes(
              workload,
              comparison.longshore().seconds(),
              comparison.spark().seconds(),
              target,
              duckDb);
        });
  }

  private void measureInference(String workload, Callable<BenchmarkSource> input) throws Exception {
    environment.runWorkload(workload, input, source -> compareInference(workload, source));
  }

  /** Both sources read every record of every file. */
  private void compareInference(String workload, BenchmarkSource source) throws Exception {
    Set<Set<String>> inferredColumns = new HashSet<>();
    double longshoreResult =
        Timing.measureWarm(() ->
            inferredColumns.add(
                Set.of(
                    environment
                        .spark
                        .readStream()
                        .format("cloudFiles")
                        .options(source.options())
                        .option("cloudFiles.format", source.format())
                        .option("cloudFiles.inferColumnTypes", true)
                        .option(
                            "cloudFiles.schemaLocation", environment.newDirectoryPath().toString())
                        .load(source.path())
                        .drop("_rescued_data")
                        .columns())));
    double sparkResult =
        Timing.measureWarm(() ->
            inferredColumns.add(
                Set.of(
                    environment
                        .spark
                        .read()
                        .format(source.format())
                        .options(source.options())
                        .option("inferSchema", true)
                        .load(source.path())
                        .columns())));
    Timing.checkState(
        inferredColumns.equals(Set.of(Set.copyOf(source.getColumnNames()))),
        workload + " found " + inferredColumns);
    environment.report.printTimes(workload, longshoreResult, sparkResult, 3);
  }

  private void measureReadFiles(String workload, Callable<BenchmarkSource> input) throws Exception {
    environment.runWorkload(workload, input, source -> compareReadFiles(workload, source));
  }

  private void compareReadFiles(String workload, BenchmarkSource source) throws Exception {
    String query =
        "SELECT * FROM read_files(%s, schema => %s, header => true, rescuedDataColumn => '_rescued_data')"
            .formatted(
                BenchmarkEnvironment.toSqlLiteral(source.path()),
                BenchmarkEnvironment.toSqlLiteral(source.schema()));
    Supplier<Dataset<Row>> longshoreResult = () -> environment.spark.sql(query);
    Supplier<Dataset<Row>> sparkResult =
        () ->
            environment
                .spark
                .read()
                .format(source.format())
                .options(source.options())
                .schema(source.schema())
                .load(source.path());
    RowDigest.of(longshoreResult.get(), source.getColumnNames())
        .requireSame(RowDigest.of(sparkResult.get(), source.getColumnNames()), workload);
    environment.report.printTimes(
        workload, measureBatchRead(longshoreResult), measureBatchRead(sparkResult), PARITY_RATIO);
  }

  private static double measureBatchRead(Supplier<Dataset<Row>> rows) throws Exception {
    return Timing.measureAfterWarmUp(
        0, () -> rows.get().write().format("noop").mode("overwrite").save());
  }

  private void measureDeltaWrite(String workload, Callable<BenchmarkSource> input)
      throws Exception {
    environment.runWorkload(workload, input, source -> compareDeltaWrite(workload, source));
  }

  private void compareDeltaWrite(String workload, BenchmarkSource source) throws Exception {
    List<RowDigest> digests = new ArrayList<>();
    List<Double> times = new ArrayList<>();
    for (Supplier<Dataset<Row>> stream :
        List.<Supplier<Dataset<Row>>>of(source::loadWithLongshore, source::loadWithSpark)) {
      Deque<String> tables = new ArrayDeque<>();
      times.add(
          Timing.measureWarm(() -> {
            tables.push(environment.newDirectoryPath().toString());
            Queries.createWriter(stream.get(), environment.newDirectoryPath())
                .format("delta")
                .trigger(Trigger.AvailableNow())
                .start(tables.element())
                .awaitTermination();
          }));
      digests.add(
          RowDigest.of(
              environment.spark.read().format("delta").load(tables.element()),
              source.getColumnNames()));
    }
    digests.get(0).requireSame(digests.get(1), workload);
    environment.report.printTimes(workload, times.get(0), times.get(1), PARITY_RATIO);
  }
}
