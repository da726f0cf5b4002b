package dev.longshore.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.spark.TestSpark;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark groups and joins nested values by their bytes, so the encodings must be identical. */
class UnsafeRowEncodingTest {
  private static final String SCALARS =
      """
      id INT, flag BOOLEAN, tiny TINYINT, small SMALLINT, big BIGINT, f FLOAT, x DOUBLE,
      price DECIMAL(9,2), cents DECIMAL(18,2), s STRING, day DATE, at TIMESTAMP,
      local TIMESTAMP_NTZ, months INTERVAL YEAR TO MONTH, span INTERVAL DAY TO SECOND, raw BINARY\
      """;

  private final SparkSession spark = TestSpark.getSession();
  @TempDir Path directory;

  @Test
  void rowsOfEveryTypeAndWidthMatchSparkEncoding() {
    StructType scalars = StructType.fromDDL(SCALARS);
    StructType schema = scalars.add("nested", scalars).add("rows", new ArrayType(scalars, true));
    for (StructField field : scalars.fields()) {
      DataType array = new ArrayType(field.dataType(), true);
      schema =
          schema
              .add(field.name() + "_array", array)
              .add(field.name() + "_grid", new ArrayType(array, true));
    }
    while (schema.size() < 130) {
      schema = schema.add("c" + schema.size(), DataTypes.StringType);
    }
    List<String> pieces = List.of("", "x", "word", "東", "a piece of some length");
    String path = directory.resolve("in").toString();
    spark
        .createDataFrame(
            new RandomRowGenerator(Seeds.createRandom(1), pieces).generateRows(schema, 600), schema)
        .write()
        .json(path);

    assertSameBytes(schema, path, 600);
  }

  @Test
  void longArraysAndPartitionValuesMatchSparkEncoding() {
    for (int count : List.of(0, 1, 63, 64, 65, 200)) {
      String elements =
          IntStream.range(0, count)
              .mapToObj(i -> i % 7 == 0 ? "null" : "-" + i)
              .collect(Collectors.joining(","));
      String town = count == 1 ? "__HIVE_DEFAULT_PARTITION__" : "t".repeat(count + 1);
      TestFiles.writeFile(
          directory.resolve(
              "n=-%d/town=%s/day=2024-02-29/part=1.5/ratio=0.1/ok=true/f.json"
                  .formatted(count, town)),
          "{\"xs\":[%s],\"texts\":[%<s]}".formatted(elements));
    }

    assertSameBytes(
        StructType.fromDDL(
            "xs ARRAY<SMALLINT>, texts ARRAY<STRING>, n INT, town STRING, day DATE, part DECIMAL(4,2), ratio FLOAT, ok BOOLEAN"),
        directory.toString(),
        6);
  }

  private void assertSameBytes(StructType schema, String path, int rows) {
    Dataset<Row> ours =
        spark
            .read()
            .format("cloudFiles")
            .option("cloudFiles.format", "json")
            .schema(schema)
            .load(path);

    assertThat(ours.queryExecution().executedPlan().toString())
        .contains("Batched: false")
        .doesNotContain("Project");
    assertThat(collectRowBytes(ours))
        .hasSize(rows)
        .isEqualTo(collectRowBytes(spark.read().schema(schema).json(path)));
  }

  private static List<String> collectRowBytes(Dataset<Row> table) {
    return Stream.of(table.queryExecution().executedPlan().executeCollect())
        .map(row -> HexFormat.of().formatHex(((UnsafeRow) row).getBytes()))
        .sorted()
        .toList();
  }
}
