package dev.longshore.e2e.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class StreamingTableIT extends SqlFixture {
  private static final String CREATE = "CREATE OR REFRESH STREAMING TABLE $table ";
  private static final String REFRESH = "REFRESH STREAMING TABLE $table";
  private static final String QUERY = " AS SELECT * FROM STREAM read_files('$source')";

  @ParameterizedTest
  @CsvSource({"delta, ''", "iceberg, ice.db.", "parquet, ''"})
  void refreshAddsColumnsAndFullRefreshStartsAfresh(String format, String prefix)
      throws IOException {
    table = prefix + table;
    Path first = writeFile("day=1/a.json", "{\"id\":1}");
    runSql(CREATE + "USING " + format + " PARTITIONED BY (day)" + QUERY);
    writeFile("day=2/b.json", "{\"id\":2,\"tier\":\"gold\"}");

    runSql(REFRESH);

    String select = "SELECT id, day, tier FROM $table";
    assertThat(runSql(select)).containsExactlyInAnyOrder("1|1|null", "2|2|gold");
    assertThat(runSql("SELECT ingestion_state, flow_name FROM cloud_files_state(TABLE($table))"))
        .hasSize(2)
        .allSatisfy(row -> assertThat(row).startsWith("INGESTED|").endsWith(table));
    Files.delete(first);
    runSql(REFRESH + " FULL");
    assertThat(runSql(select)).containsExactly("2|2|gold");
  }

  @Test
  void manualExampleRuns() throws IOException {
    writeFile("a.json", "{\"id\":1}");

    assertThat(runManualExample("streaming-tables.md")).containsExactly("1");
  }

  @Test
  void refreshAddsNestedFieldsAndWidensTypes() throws IOException {
    writeFile("a.json", "{\"n\":1,\"buyer\":{\"zip\":1},\"items\":[{\"b\":1}]}");
    String create =
        CREATE
            + "AS SELECT * FROM STREAM(read_files('$source', schemaHints => 'n %s'))"
            + " -- A comment ends the statement.";
    runSql(create.formatted("INT"));
    writeFile("b.json", "{\"n\":5000000000,\"buyer\":{\"age\":2},\"items\":[{\"a\":3}]}");

    runSql(create.formatted("BIGINT"));

    assertThat(runSql("SELECT n, buyer.zip, buyer.age, items[0].a, items[0].b FROM $table"))
        .containsExactlyInAnyOrder("1|1|null|null|1", "5000000000|null|2|3|null");
    assertFails(create.formatted("STRING"), "CF_STREAMING_TABLE_NEEDS_FULL_REFRESH");
  }

  @Test
  void expectationsCountDropAndFail() throws IOException {
    writeFile("a.csv", "id,price\n1,5\n2,-1\n3,\n,7\n");
    String create =
        CREATE
            + """
            (id INT COMMENT 'key' CONSTRAINT has_id EXPECT (id IS NOT NULL) ON VIOLATION DROP ROW,
             price DECIMAL(5,2), tags MAP<STRING, INT>,
             CONSTRAINT positive EXPECT (price > 0),
             CONSTRAINT cheap EXPECT (coalesce(price, 0) < %d) ON VIOLATION FAIL UPDATE,
             CONSTRAINT pk PRIMARY KEY (id))
            AS SELECT * FROM cloud_files("$source", "csv", map("header", "true"))
            """;

    assertThat(runSql(create.formatted(100))).containsExactly("has_id|1", "positive|2", "cheap|0");
    writeFile("b.csv", "id,price\n4,1\n5,500\n");
    assertFails(REFRESH, "CF_SQL_CONSTRAINT_VIOLATED").hasMessageContainingAll("cheap", "500");
    assertThat(runSql("SELECT count(*) FROM $table")).containsExactly("3");
    runSql(create.formatted(1000));

    assertThat(runSql("SELECT id, price FROM $table"))
        .containsExactlyInAnyOrder("1|5.00", "2|-1.00", "3|null", "4|1.00", "5|500.00");
  }

  @Test
  void changedClausesAreAppliedOrNeedFullRefresh() throws IOException {
    writeFile("a.json", "{\"id\":1}");
    String detail =
        "SELECT description, properties.a, properties.b, size(partitionColumns),"
            + " array_join(clusteringColumns, '') FROM detail";
    runSql(CREATE + "COMMENT 'old' TBLPROPERTIES ('a' = '1')" + QUERY);
    String clauses = "COMMENT 'it\\'s new' TBLPROPERTIES (b = 2) ";
    runSql(CREATE + clauses + QUERY);
    spark.sql("DESCRIBE DETAIL " + table).createOrReplaceTempView("detail");
    assertThat(runSql(detail)).containsExactly("it's new|null|2|0|");

    assertFails(
        CREATE + clauses + "CLUSTER BY (id)" + QUERY, "CF_STREAMING_TABLE_NEEDS_FULL_REFRESH");
    runSql(REFRESH + " FULL");

    spark.sql("DESCRIBE DETAIL " + table).createOrReplaceTempView("detail");
    assertThat(runSql(detail)).containsExactly("it's new|null|2|0|id");
    assertThat(runSql("SELECT id FROM $table")).containsExactly("1");
  }

  @Test
  void tableStreamsFromAnotherInItsOwnNamespace() throws IOException {
    writeFile("a.json", "{\"id\":1}\n{\"id\":1}");
    runSql(CREATE + QUERY);
    runSql(
        "CREATE OR REFRESH STREAMING TABLE $table_counts"
            + " AS SELECT id, count(*) AS n FROM STREAM($table) GROUP BY id");
    writeFile("b.json", "{\"id\":1}");
    runSql("CREATE DATABASE other");
    runSql("USE other");
    try {
      runSql("REFRESH STREAMING TABLE default.$table");
      runSql("REFRESH STREAMING TABLE default.$table_counts");
      assertThat(spark.catalog().currentDatabase()).isEqualTo("other");
    } finally {
      runSql("USE default");
    }

    assertThat(runSql("SELECT * FROM $table_counts")).containsExactly("1|3");
  }

  @Test
  void secretIsNotStoredAndDroppedTableStartsAfresh() throws IOException {
    writeFile("a.json", "{\"id\":1}");
    String create =
        CREATE + "AS SELECT id FROM STREAM read_files('$source', `fs.s3a.secret.key` => 'hunter2')";
    runSql(create);

    for (Path file : listTableFiles()) {
      assertThat(Files.readString(file, ISO_8859_1)).as("%s", file).doesNotContain("hunter2");
    }
    assertFails(REFRESH, "CF_STREAMING_TABLE_INVALID_QUERY").hasMessageContaining("secret");
    runSql("DROP TABLE $table");
    runSql(create);
    assertThat(runSql("SELECT * FROM $table")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void replacementDuringRefreshRequiresFullRefresh(boolean failsAfterReplacement)
      throws IOException {
    // A new state id is what a full refresh in another application leaves.
    String replace =
        "ALTER TABLE %s SET TBLPROPERTIES ('longshore.streamingTable.id' = 'other')"
            .formatted(table);
    UDF1<Integer, Integer> replaceTable =
        id -> {
          if (id == 2) {
            CompletableFuture.runAsync(() -> spark.sql(replace), task -> new Thread(task).start())
                .join();
          }
          return id == 2 && failsAfterReplacement ? 0 : id;
        };
    spark.udf().register("replace_table", replaceTable, DataTypes.IntegerType);
    writeFile("a.json", "{\"id\":1}");
    runSql(
        CREATE
            + "(CONSTRAINT positive EXPECT (id > 0) ON VIOLATION FAIL UPDATE) USING parquet AS"
            + " SELECT replace_table(id) AS id FROM STREAM read_files('$source', schema => 'id INT')");
    Path trigger = writeFile("b.json", "{\"id\":2}");

    assertFails(REFRESH, "CF_STREAMING_TABLE_NEEDS_FULL_REFRESH")
        .hasMessageContaining("may have duplicate rows");
    Files.delete(trigger);
    assertFails(REFRESH, "CF_STREAMING_TABLE_NEEDS_FULL_REFRESH")
        .hasMessageContaining("may have duplicate rows");

    runSql(REFRESH + " FULL");
    runSql(REFRESH);
    assertThat(runSql("SELECT id FROM $table")).containsExactly("1");
  }

  @Test
  void invalidTargetOrQueryChangesNothing() throws IOException {
    Path file = writeFile("a.json", "{\"id\":1}");
    assertFails(CREATE + QUERY.replace("STREAM ", ""), "CF_STREAMING_TABLE_INVALID_QUERY");
    assertFails(REFRESH, "CF_SQL_INVALID_TARGET");
    runSql("CREATE TABLE $table (id INT) USING parquet");
    assertFails(CREATE + QUERY, "CF_SQL_INVALID_TARGET");
    runSql("DROP TABLE $table");
    runSql(CREATE + "AS SELECT * FROM STREAM read_files('$source', format => 'json')");
    Files.delete(file);

    assertFails(REFRESH + " FULL", "CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE");
    runSql("ALTER TABLE $table SET TBLPROPERTIES ('pipelines.reset.allowed' = 'false')");
    assertFails(REFRESH + " FULL", "CF_SQL_INVALID_TARGET");
    for (Path tableFile : listTableFiles()) {
      if (tableFile.toString().contains("/checkpoint/")) {
        Files.delete(tableFile);
      }
    }
    assertFails(REFRESH, "CF_STREAMING_TABLE_NEEDS_FULL_REFRESH");

    assertThat(runSql("SELECT id FROM $table")).containsExactly("1");
  }
}
