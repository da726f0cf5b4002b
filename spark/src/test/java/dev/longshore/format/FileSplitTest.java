package dev.longshore.format;

import static dev.longshore.format.Seeds.pickOne;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.spark.TestSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class FileSplitTest {
  private static final String[] JSON_RECORDS = {
    "{\"id\":#,\"s\":\"é\"}",
    "{\"id\":#}{\"id\":#}",
    "{\"id\":#,\"s\":\"cut",
    "{\"id\":",
    "",
    "{\n  \"id\": #,\n  \"s\": [\n    {\"id\": 0},\n    {\"id\": 1}\n  ]\n}",
    "[{\"id\":#},\n{\"id\":#}]"
  };
  private static final String[] CSV_RECORDS = {
    "#;é",
    "#;\"a;\"\"b\"\"\"",
    "#;\"one\n7;two\n\"",
    "#;\"a\\\"\n8;\\\"b\"",
    "#;5\" disk",
    "x#;y;z",
    ";",
    ""
  };

  static Stream<Arguments> createCases() {
    return Seeds.getSeeds(3)
        .boxed()
        .flatMap(seed -> Stream.of(Arguments.of("json", seed), Arguments.of("csv", seed)));
  }

  @ParameterizedTest
  @MethodSource("createCases")
  void splitAtEveryByteReturnsTheSameRows(String format, int seed) {
    MemoryFile file = generateFile(format, Seeds.createRandom(seed), 600, 0);

    assertThat(createReader(format).readRows(file.toSplits(1)))
        .isEqualTo(createReader(format).readRows(List.of(file)));
    assertThat(createReader(format).inferSchema(file.toSplits(7)))
        .isEqualTo(createReader(format).inferSchema(List.of(file)));
  }

  @ParameterizedTest
  @MethodSource("createCases")
  void splitsThatResynchronizeReturnTheSameRows(String format, int seed) {
    Random random = Seeds.createRandom(seed);
    MemoryFile file = generateFile(format, random, 2 << 20, 300);
    List<MemoryFile> splits = file.toSplits(random.nextInt(150_000, 300_000));

    assertThat(createReader(format).readRows(splits))
        .isEqualTo(createReader(format).readRows(List.of(file)));
  }

  @Test
  void ambiguousSplitBoundaryFails() {
    MemoryFile file =
        MemoryFile.of("id;s\n1;a\n2;\"" + "3;looks like a row\n".repeat(150_000) + "\"");

    assertThat(createReader("csv").selectColumns("id").readRows(List.of(file)))
        .containsExactly("1", "2");
    assertThatThrownBy(() -> createReader("csv").readRows(file.toSplits(2 << 20)))
        .hasMessageContainingAll("in/day=05/data", "multiLine");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          json | ``   | {"id":%d,"s":"x"}   | true
          json | ``   | {%n"id":%d,"s":"x"} | false
          csv  | id,s | %d,x                | true
          csv  | id,s | %d,"x%ny"           | false
          """)
  void sourceSplitsOnlyFilesOfOneLineRecords(
      String format, String header, String record, boolean isSplit, @TempDir Path directory) {
    Stream<String> records = IntStream.range(0, 20_000).mapToObj(record::formatted);
    TestFiles.writeFile(
        directory.resolve("data"),
        Stream.concat(Stream.of(header), records).toArray(String[]::new));
    SparkSession spark = TestSpark.getSession().newSession();
    spark.conf().set("spark.sql.files.maxPartitionBytes", "64k");

    List<Row> rows =
        spark
            .read()
            .format("cloudFiles")
            .option("cloudFiles.format", format)
            .option("cloudFiles.inferColumnTypes", true)
            .load(directory.toString())
            .selectExpr("int(id)", "_metadata.file_block_start")
            .collectAsList();

    assertThat(rows.stream().map(row -> row.getInt(0)).sorted().toList())
        .isEqualTo(IntStream.range(0, 20_000).boxed().toList());
    assertThat(rows.stream().anyMatch(row -> row.getLong(1) > 0)).isEqualTo(isSplit);
  }

  private static TextReaderFixture createReader(String format) {
    return TextReaderFixture.of(format).inferTypes().storedSchema("id INT, s STRING");
  }

  /** Padding keeps the rows of a large file few. */
  private static MemoryFile generateFile(String format, Random random, int size, int maxPadding) {
    boolean isJson = format.equals("json");
    String lineBreak = pickOne(random, "\n", "\r\n", "\r");
    StringBuilder text = new StringBuilder(isJson ? "\uFEFF" : "\uFEFFid;s\n1;a\n2;b\n");
    while (text.length() < size) {
      String id = text.length() + " ".repeat(random.nextInt(maxPadding + 1));
      text.append(pickOne(random, isJson ? JSON_RECORDS : CSV_RECORDS).replace("#", id))
          .append('\n');
    }
    return MemoryFile.of(text.toString().replace("\n", lineBreak));
  }
}
