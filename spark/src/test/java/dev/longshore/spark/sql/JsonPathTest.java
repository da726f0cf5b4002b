package dev.longshore.spark.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.spark.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonPathTest {
  private static final SparkSession SPARK = TestSpark.getSession();
  private static final String DOCUMENT =
      """
      {"owner": "amy", "zip code": "007", "a.b": 1, "none": null, "big": 12345678901234567890.10,
       "items": [{"price": 1.50, "tags": ["x"]}, {"price": NaN}]}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          raw:owner                 | amy
          raw:OWNER                 | amy
          raw:['owner']             | amy
          raw:['OWNER']             |
          raw:`Zip Code`            | 007
          raw:['zip code']          | 007
          raw:`a.b`                 | 1
          raw:a.b                   |
          raw:none                  |
          raw:absent.field          |
          raw:owner[0]              |
          raw:big                   | 12345678901234567890.10
          raw:items[0]              | {"price":1.50,"tags":["x"]}
          raw:items[0].price::float | 1.5
          raw:items[1]['price']     | NaN
          raw:items[2]              |
          """)
  void pathSelectsValue(String expression, String expected) {
    Row row =
        SPARK
            .sql("SELECT string(%s) FROM VALUES ('%s') AS t(raw)".formatted(expression, DOCUMENT))
            .first();

    assertThat(row.getString(0)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{\"a\":1", "{\"a\":1} x", "{\"a\":[1,", "[", "a"})
  void invalidJsonIsNull(String json) {
    assertThat(JsonPath.parse("$.a").extractValue(UTF8String.fromString(json))).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100_000})
  void ambiguousNameOrExcessiveNestingFails(int depth) {
    UTF8String json = UTF8String.fromString("{\"a\":" + "[".repeat(depth) + "1,\"A\":2}");

    assertThatThrownBy(() -> JsonPath.parse("$.a").extractValue(json))
        .hasMessageContaining("CF_JSON_PATH_FAILED");
  }

  @Test
  void pathReadsRescuedDataInEveryClause(@TempDir Path source) throws IOException {
    Files.writeString(source.resolve("a.json"), "{\"n\":1}\n{\"n\":\"two\"}\n{\"n\":\"two\"}");
    SPARK.sql(
        "CREATE OR REPLACE TEMPORARY VIEW rescued AS SELECT * FROM read_files('%s', schemaHints => 'n INT')"
            .formatted(source));

    Dataset<Row> counts =
        SPARK.sql(
            """
            SELECT _rescued_data:n, count(*) AS total FROM rescued
            WHERE _rescued_data:n IN (SELECT _rescued_data:N FROM rescued)
            GROUP BY _rescued_data:n
            """);

    assertThat(counts.toJSON().collectAsList()).containsExactly("{\"n\":\"two\",\"total\":2}");
    assertThat(SPARK.table("rescued").filter("_rescued_data:n = 'two'").count()).isEqualTo(2);
  }

  @Test
  void quotedNameMayContainADotInAnExpression() {
    Dataset<Row> rows = SPARK.sql("SELECT '{\"a.b\":\"\uD83D\uDE00\"}' AS raw");

    assertThat(rows.filter("'\uD83D\uDE00' = raw:`a.b`").count()).isEqualTo(1);
  }

  @Test
  void variantKeepsSparksBehavior() {
    Row row =
        SPARK
            .sql(
                """
                SELECT typeof(v:a), v:a::int, v:A, transform(array(v), e -> e:a)[0]::int
                FROM (SELECT parse_json('{"a":1}') AS v)
                """)
            .first();

    assertThat(row.mkString("|")).isEqualTo("variant|1|null|1");
    assertThatThrownBy(() -> SPARK.sql("SELECT id:a FROM range(1)"))
        .hasMessageContaining("COLUMN_IS_NOT_VARIANT_TYPE");
  }
}
