package dev.longshore.format;

import static dev.longshore.format.Seeds.pickOne;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.spark.TestSpark;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Spark writes random rows under random options, and both readers read them back. */
class SparkCompatibilityTest {
  private static final int ROW_COUNT = 300;
  private static final String SCALARS =
      """
      id INT, flag BOOLEAN, tiny TINYINT, small SMALLINT, n INT, big BIGINT, f FLOAT, x DOUBLE,
      price DECIMAL(9,2), huge DECIMAL(38,10), whole DECIMAL(25,0), s STRING, day DATE,
      at TIMESTAMP, local TIMESTAMP_NTZ, months INTERVAL YEAR TO MONTH,
      span INTERVAL DAY TO SECOND, raw BINARY, last STRING\
      """;
  private static final String NESTED =
      """
      , a STRUCT<k:INT, `é b`:STRUCT<s:STRING, at:TIMESTAMP>>, grid ARRAY<ARRAY<DOUBLE>>,
      lines ARRAY<STRUCT<s:STRING, price:DECIMAL(9,2)>>, m MAP<STRING,ARRAY<BIGINT>>\
      """;
  private static final List<String> FRAGMENTS =
      List.of("word", "x", " ", ",", ";", "|", "\t", "\"", "'", "é", "東", "😀", "{", "#");

  private final SparkSession spark = TestSpark.getSession();
  private final Map<String, String> options = new HashMap<>();

  @TempDir Path directory;
  private Random random;

  static IntStream getSeeds() {
    return Seeds.getSeeds(5);
  }

  @ParameterizedTest
  @MethodSource("getSeeds")
  void jsonRowsMatchSpark(int seed) {
    random = Seeds.createRandom(seed);
    setRandomly("ignoreNullFields", "false");

    setRandomly("primitivesAsString", "true");
    setRandomly("dropFieldIfAllNull", "true");
    setRandomly("allowComments", "true");
    setRandomly("allowSingleQuotes", "false");
    setRandomly("lineSep", "\r\n", "~");
    // Otherwise Spark takes a date for a timestamp by one pattern, and cannot read it by the other.
    if (random.nextBoolean()) {
      options.put("inferTimestamp", "true");
    } else {
      setRandomPatterns();
    }

    compareWithSpark("json", SCALARS + NESTED, "\\", "\n", "\0");
  }

  /** Spark cannot infer a decimal from a number with an exponent, so there are no doubles here. */
  @Test
  void jsonRowsMatchSparkWithPrefersDecimal() {
    random = Seeds.createRandom(0);
    options.put("prefersDecimal", "true");

    compareWithSpark(
        "json", "id INT, big BIGINT, price DECIMAL(9,2), xs ARRAY<DECIMAL(20,4)>, s STRING");
  }

  @ParameterizedTest
  @MethodSource("getSeeds")
  void csvRowsMatchSpark(int seed) {
    random = Seeds.createRandom(seed);
    options.put("header", pickOne(random, "true", "false"));
    options.put("ignoreLeadingWhiteSpace", pickOne(random, "true", "false"));
    options.put("ignoreTrailingWhiteSpace", pickOne(random, "true", "false"));
    setRandomly("sep", ";", "\\t", "|", "::", "§");
    setRandomly("quote", "'");
    setRandomly("escape", "\\", options.getOrDefault("quote", "\""));
    setRandomly("quoteAll", "true");
    // Spark reads a quoted nullValue as null, and we read it as text.
    if (!options.containsKey("quoteAll")) {
      setRandomly("nullValue", "NA", "\\N");
    }
    setRandomly("comment", "#");
    setRandomly("preferDate", "false");
    setRandomly("multiLine", "true");
    setRandomPatterns();

    // Without escape, a record that is valid RFC 4180 keeps the backslashes that Spark doubled.
    String backslash = options.containsKey("escape") ? "\\" : "/";
    // Under some options, Spark fails to trim a line's last value as it does the others.
    String ddl =
        SCALARS + (options.get("ignoreTrailingWhiteSpace").equals("true") ? ", tail INT" : "");
    if (options.containsKey("multiLine")) {
      setRandomly("encoding", "UTF-16", "UTF-16LE");
      compareWithSpark("csv", ddl, backslash, options.containsKey("escape") ? "\n" : "x\nx");
    } else {
      setRandomly("lineSep", "\r", "~");
      compareWithSpark("csv", ddl, backslash);
    }
  }

  private void setRandomPatterns() {
    setRandomly("dateFormat", "dd.MM.yyyy", "d MMMM yyyy");
    setRandomly("timestampFormat", "dd/MM/yyyy HH:mm:ss.SSSSSS", "yyyy-MM-dd'T'HH:mm:ssXXXXX");
    setRandomly("timestampNTZFormat", "MM-dd-yyyy hh:mm a");
    setRandomly("timeZone", "Europe/Oslo", "-03:30");
    setRandomly("locale", "en-GB");
  }

  private void setRandomly(String option, String... values) {
    if (random.nextInt(3) == 0) {
      options.put(option, pickOne(random, values));
    }
  }

  private void compareWithSpark(String format, String ddl, String... extraFragments) {
    StructType schema = StructType.fromDDL(ddl);
    List<String> fragments = Stream.concat(FRAGMENTS.stream(), Stream.of(extraFragments)).toList();
    String path = directory.resolve("in").toString();
    spark
        .createDataFrame(
            new RandomRowGenerator(random, fragments).generateRows(schema, ROW_COUNT), schema)
        .write()
        .format(format)
        .options(options)
        // Spark's writer breaks the quoting of some values that it trims.
        .options(Map.of("ignoreLeadingWhiteSpace", "false", "ignoreTrailingWhiteSpace", "false"))
        .option("compression", pickOne(random, "none", "gzip"))
        .save(path);

    assertSameContent(
        createReader(format).schema(schema).load(path),
        spark.read().format(format).options(options).schema(schema).load(path));
    Dataset<Row> actual =
        createReader(format).option("cloudFiles.inferColumnTypes", true).load(path);
    Dataset<Row> expected =
        spark.read().format(format).options(options).option("inferSchema", true).load(path);
    String[] excluded =
        Stream.of(actual.schema().fields())
            .filter(field -> isInferredDifferently(field, expected.schema()))
            .map(StructField::name)
            .toArray(String[]::new);
    assertSameContent(actual.drop(excluded), expected.drop(excluded));
  }

  /** Spark rounds a long decimal to a DOUBLE, and detects no date patterns. */
  private static boolean isInferredDifferently(StructField field, StructType sparkSchema) {
    return field.dataType().equals(DataTypes.createDecimalType(38, 10))
        || (field.dataType().equals(DataTypes.TimestampType)
            && sparkSchema.apply(field.name()).dataType().equals(DataTypes.StringType));
  }

  private DataFrameReader createReader(String format) {
    return spark
        .read()
        .format("cloudFiles")
        .option("cloudFiles.format", format)
        .option("cloudFiles.settleTime", "0 seconds")
        .option("rescuedDataColumn", TextReaderFixture.RESCUED)
        .options(options);
  }

  private void assertSameContent(Dataset<Row> actual, Dataset<Row> expected) {
    assertSameContent(
        actual.drop(TextReaderFixture.RESCUED).schema().treeString().lines().toList(),
        expected.schema().treeString().lines().toList());
    assertSameContent(
        actual.collectAsList().stream().map(TestRows::formatRow).sorted().toList(),
        expected.collectAsList().stream()
            .map(row -> TestRows.formatRow(row) + "|null")
            .sorted()
            .toList());
  }

  /** Reports only the first difference. */
  private void assertSameContent(List<String> actual, List<String> expected) {
    for (int line = 0; line < Math.min(actual.size(), expected.size()); line++) {
      assertThat(actual.get(line)).as("Under %s", options).isEqualTo(expected.get(line));
    }
    assertThat(actual).isNotEmpty().hasSameSizeAs(expected);
  }
}
