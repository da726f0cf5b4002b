package dev.longshore.cli.ingest;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.testing.ChildProcess;
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.cli.testing.TestTables;
import dev.longshore.core.testing.ServerProcess;
import dev.longshore.table.commit.TableFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Spark's Delta, Iceberg and Parquet readers, and DuckDB, get from a loaded table the rows that the
 * {@code cloudFiles} source gives for its files. JSON reaches the writer as our vectors, Parquet as
 * Spark's, and Avro as rows.
 */
class TableContentPropertyTest {
  private static final String SCALARS =
      """
      bool BOOLEAN, i8 TINYINT, i16 SMALLINT, i32 INT, i64 BIGINT, f32 FLOAT, f64 DOUBLE,
      d9 DECIMAL(9,2), d18 DECIMAL(18,0), d19 DECIMAL(19,19), d38 DECIMAL(38,10), text STRING,
      bytes BINARY, day DATE, instant TIMESTAMP, local TIMESTAMP_NTZ\
      """;
  private static final String NESTED =
      """
      outer STRUCT<amount: DOUBLE, inner: STRUCT<text: STRING, instant: TIMESTAMP>>,
      matrix ARRAY<ARRAY<DECIMAL(25,3)>>, items ARRAY<STRUCT<day: DATE, text: STRING>>,
      lookup MAP<STRING, STRUCT<flags: ARRAY<BOOLEAN>, i64: BIGINT>>\
      """;
  private static final String INTERVALS =
      "duration INTERVAL DAY TO SECOND, months INTERVAL YEAR TO MONTH";
  private static final int FILE_COUNT = 4;
  private static final int ROWS_PER_FILE = 40;

  @TempDir Path directory;
  private final SparkSession spark = createSession();

  @ParameterizedTest
  @CsvSource({"json, DELTA, 1", "parquet, ICEBERG, 2"})
  void readersGetTheRowsOfTheSource(String format, TableFormat sink, int seed) throws IOException {
    checkTable(format, sink, seed, 4);
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "parquet, DELTA, 4",
    "avro, PARQUET, 3",
    "json, ICEBERG, 5",
    "parquet, PARQUET, 6",
    "avro, DELTA, 7",
    "avro, ICEBERG, 8",
    "json, PARQUET, 9"
  })
  void readersGetTheRowsOfTheSourceUnderEveryFilter(String format, TableFormat sink, int seed)
      throws IOException {
    checkTable(format, sink, seed, Integer.MAX_VALUE);
  }

  @Test
  void tableIsAtMostOneFifthLargerThanSparks() throws IOException {
    Path source = directory.resolve("in");
    spark
        .range(0, 100_000, 1, 1)
        .selectExpr(
            "id",
            "timestamp_millis(1767225600000 + id * 1000 + pmod(hash(id), 1000)) AS time",
            "concat('customer-', pmod(hash(id), 5000)) AS customer",
            "if(id % 10 = 0, md5(string(id)), null) AS note",
            "pmod(hash(id, 1), 100000) / 100 AS amount",
            "named_struct('kind', elt(1 + pmod(hash(id), 3), 'a', 'b', 'c'), 'ok', id % 7 = 0) AS event",
            "sequence(0, pmod(hash(id, 2), 4)) AS steps")
        .write()
        .parquet(source.toString());
    Path table = directory.resolve("table");

    runLongshore("ingest", source, table, "--provenance=none", "-ocloudFiles.format=parquet")
        .assertSuccess();

    assertThat(sumDataFileSizes(table)).isBetween(500_000L, sumDataFileSizes(source) * 6 / 5);
  }

  private void checkTable(String format, TableFormat sink, int seed, int maxFilterCount)
      throws IOException {
    Random random = new Random(seed * 0x9e3779b97f4a7c15L);
    RandomRows generator = new RandomRows(random);
    Path source = directory.resolve("in");
    Path table = directory.resolve("table");
    StructType schema = writeSource(source, format, sink, generator);
    Map<String, String> options =
        Map.of(
            "cloudFiles.format", format,
            "allowNonNumericNumbers", "true",
            "cloudFiles.partitionColumns", "");
    List<Object> command =
        new ArrayList<>(
            List.of("ingest", source, table, "--sink", sink, "--schema", schema.toDDL()));
    command.add("-ocloudFiles.maxFilesPerTrigger=1");
    options.forEach((key, value) -> command.add("-o" + key + "=" + value));

    runLongshore(command.toArray()).assertSuccess();

    Dataset<Row> sourceRows =
        spark.read().format("cloudFiles").options(options).schema(schema).load(source.toString());
    // Filters on a local relation use no statistics.
    Dataset<Row> expected = spark.createDataFrame(sourceRows.collectAsList(), sourceRows.schema());
    Dataset<Row> actual = spark.read().format(sink.toString()).load(table.toString());
    assertThat(formatRows(actual, schema))
        .hasSize(FILE_COUNT * ROWS_PER_FILE)
        .containsExactlyInAnyOrderElementsOf(formatRows(expected, schema));
    List<Column> filters = createFilters(expected, generator);
    Collections.shuffle(filters, random);
    SoftAssertions.assertSoftly(softly -> {
      for (Column filter : filters.stream().limit(maxFilterCount).toList()) {
        softly
            .assertThat(TestTables.collectRows(actual.where(filter), "id"))
            .as("%.200s", filter)
            .containsExactlyInAnyOrderElementsOf(
                TestTables.collectRows(expected.where(filter), "id"));
      }
    });
    assertDuckDbReadsRows(table, expected);
  }

  private StructType writeSource(
      Path source, String format, TableFormat sink, RandomRows generator) {
    // Delta and Iceberg have no intervals, and Avro has no small integers or variants.
    String scalars =
        format.equals("avro") ? SCALARS.replaceAll("TINYINT|SMALLINT", "INT") : SCALARS;
    StructType generated =
        StructType.fromDDL(
            scalars + "," + NESTED + (sink == TableFormat.PARQUET ? "," + INTERVALS : ""));
    List<Row> rows = new ArrayList<>();
    for (int file = 0; file < FILE_COUNT; file++) {
      rows.addAll(generator.createFileRows(generated, ROWS_PER_FILE));
    }
    Dataset<Row> content =
        spark
            .createDataFrame(rows, generated)
            .coalesce(1)
            .withColumn("id", expr("monotonically_increasing_id()"));
    if (!format.equals("avro")) {
      content = content.withColumn("document", expr("parse_json(to_json(items))"));
    }
    content
        .write()
        .format(format)
        .option("maxRecordsPerFile", ROWS_PER_FILE)
        .option("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX")
        .option("timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS")
        .save(source.toString());
    return content.schema().asNullable();
  }

  /**
   * Compares each scalar field with one of its values. A minimum or maximum is often that value.
   */
  private static List<Column> createFilters(Dataset<Row> rows, RandomRows generator) {
    List<String> paths = new ArrayList<>(List.of(StructType.fromDDL(SCALARS).fieldNames()));
    Collections.addAll(paths, "outer.amount", "outer.inner.text", "outer.inner.instant");
    List<Column> filters =
        new ArrayList<>(List.of(col("outer").isNull(), col("items").isNotNull()));
    for (String path : paths) {
      Column column = col(path);
      filters.add(generator.pickItem(List.of(column.isNull(), column.isNotNull())));
      List<Row> values = rows.select(column).where(column.isNotNull()).collectAsList();
      if (!values.isEmpty()) {
        filters.add(column.equalTo(lit(generator.pickItem(values).get(0))));
        Column bound = lit(generator.pickItem(values).get(0));
        filters.add(generator.pickItem(List.of(column.geq(bound), column.leq(bound))));
      }
    }
    Collections.addAll(filters, expr("f64 = 0"), expr("f32 > 1e38F"), expr("isnan(f64)"));
    return filters;
  }

  private void assertDuckDbReadsRows(Path table, Dataset<Row> expected) throws IOException {
    Path reference = directory.resolve("reference");
    // DuckDB cannot read the variants that Spark's writer shreds.
    Dataset<Row> rows =
        List.of(expected.columns()).contains("document")
            ? expected.withColumn("document", expr("to_json(document)"))
            : expected;
    rows.coalesce(1).write().parquet(reference.toString());
    ChildProcess.runCommand(
            directory,
            ServerProcess.getToolPath("pydata/bin/python"),
            CommandResult.ROOT.resolve("cli/src/test/python/compare_in_duckdb.py"),
            table,
            reference)
        .assertSuccess();
  }

  private static List<String> formatRows(Dataset<Row> rows, StructType schema) {
    String columns = Stream.of(schema.fieldNames()).collect(Collectors.joining("`,`", "`", "`"));
    return TestTables.collectRows(
        rows, "hex(bytes)", "cast(struct(%s) AS STRING)".formatted(columns));
  }

  private static long sumDataFileSizes(Path table) throws IOException {
    try (Stream<Path> files = Files.list(table)) {
      return files
          .filter(file -> file.toString().endsWith(".parquet"))
          .mapToLong(file -> file.toFile().length())
          .sum();
    }
  }

  private static SparkSession createSession() {
    SparkSession session = TestTables.getSparkSession().newSession();
    session.conf().set("spark.sql.datetime.java8API.enabled", true);
    session.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
    // Compiling code for each of these small queries would take longer than running it.
    session.conf().set("spark.sql.codegen.wholeStage", false);
    session.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    return session;
  }
}
