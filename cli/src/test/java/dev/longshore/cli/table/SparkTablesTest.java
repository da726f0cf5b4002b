package dev.longshore.cli.table;

import static dev.longshore.cli.testing.TestTables.collectRows;
import static dev.longshore.cli.testing.TestTables.getSparkSession;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.cli.testing.TestTables;
import dev.longshore.table.commit.CommitConflictException;
import dev.longshore.table.commit.FileRewrite;
import dev.longshore.table.commit.TableFile;
import dev.longshore.table.commit.TableFormat;
import dev.longshore.table.commit.TableSnapshot;
import io.delta.tables.DeltaTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.spark.actions.SparkActions;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commits to tables that Spark has created or changes meanwhile. */
class SparkTablesTest {
  private static final String FIVE_ROWS = "SELECT * FROM VALUES 0, 1, 2, 3, 4 AS t(id)";

  private final HadoopTables icebergTables = new HadoopTables(new Configuration());

  @TempDir private Path directory;

  private static Schema parseSchema(String ddl) {
    return SparkSchemaUtil.convert(StructType.fromDDL(ddl));
  }

  @Test
  @Tag("long")
  void deltaDeletionVectorIsReadAndChangeDataFeedStaysConsistent() throws IOException {
    try (SparkTableFixture fixture = new SparkTableFixture(TableFormat.DELTA, directory)) {
      fixture.runSql(
          """
          CREATE TABLE $table (id INT) USING delta TBLPROPERTIES (
            delta.enableDeletionVectors = true, delta.enableChangeDataFeed = true,
            delta.columnMapping.mode = 'id', delta.enableRowTracking = true,
            delta.enableInCommitTimestamps = true)\
          """);

      replaceFileWithDeletedRows(fixture);

      var changes =
          getSparkSession()
              .read()
              .format("delta")
              .option("readChangeFeed", true)
              .option("startingVersion", 3)
              .load(directory.toString());
      assertThat(collectRows(changes, "_change_type", "id"))
          .containsExactlyInAnyOrder("delete|0", "delete|2", "delete|4", "insert|9");
      assertThat(collectRows(fixture.readWithSpark(), "_metadata.row_id")).containsExactly("5");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  @Tag("long")
  void icebergPositionDeletesAreRead(String formatVersion) throws IOException {
    icebergTables.create(
        parseSchema("id INT"),
        PartitionSpec.unpartitioned(),
        Map.of("format-version", formatVersion, "write.delete.mode", "merge-on-read"),
        directory.toString());
    try (SparkTableFixture fixture = new SparkTableFixture(TableFormat.ICEBERG, directory)) {
      replaceFileWithDeletedRows(fixture);
    }
  }

  private static void replaceFileWithDeletedRows(SparkTableFixture fixture) throws IOException {
    fixture.appendRows(FIVE_ROWS);
    TableFile beforeDelete = fixture.table.readSnapshot().orElseThrow().listFiles().getFirst();
    fixture.runSql("DELETE FROM $table WHERE id IN (1, 3)");

    TableSnapshot snapshot = fixture.table.readSnapshot().orElseThrow();
    TableFile file = snapshot.listFiles().getFirst();
    assertThat(file.rowCount()).isEqualTo(5);
    assertThat(snapshot.readDeletedPositions(file)).containsExactly(1, 3);
    assertThatThrownBy(() ->
            fixture.commitRows(
                "query", "SELECT 9 id", List.of(new FileRewrite(beforeDelete, null))))
        .isInstanceOf(CommitConflictException.class);
    fixture.commitRows("query", "SELECT 9 id", List.of(new FileRewrite(file, null)));
    assertThat(collectRows(fixture.readWithSpark(), "id")).containsExactly("9");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (id INT) USING delta TBLPROPERTIES (delta.constraints.positive = 'id > 0')  | check constraint positive
          (id INT, s VARCHAR(3)) USING delta                                          | length limit on the column s
          (id INT DEFAULT 1) USING delta TBLPROPERTIES (delta.feature.allowColumnDefaults = 'supported') | default value for the column id
          """)
  @Tag("long")
  void deltaFeatureThatNeedsSparkIsRejected(String definition, String expectedFeature)
      throws IOException {
    try (SparkTableFixture fixture = new SparkTableFixture(TableFormat.DELTA, directory)) {
      fixture.runSql("CREATE TABLE $table " + definition);

      assertRejectedWithoutWriting(fixture, expectedFeature);
    }
  }

  @Test
  void deltaGeneratedColumnIsRejected() throws IOException {
    DeltaTable.create(getSparkSession())
        .location(directory.toString())
        .addColumn("id", "INT")
        .addColumn(
            DeltaTable.columnBuilder(getSparkSession(), "twice")
                .dataType("INT")
                .generatedAlwaysAs("id * 2")
                .build())
        .execute();
    try (SparkTableFixture fixture = new SparkTableFixture(TableFormat.DELTA, directory)) {
      assertRejectedWithoutWriting(fixture, "generated column twice");
    }
  }

  private void assertRejectedWithoutWriting(SparkTableFixture fixture, String expectedFeature)
      throws IOException {
    Map<Path, String> before = TestTables.readAllFiles(directory);
    assertThatThrownBy(() -> fixture.appendRows("SELECT 1 id"))
        .hasMessageContainingAll("CF_TABLE_FEATURE_NOT_SUPPORTED", expectedFeature, "cloudFiles");
    assertThat(TestTables.readAllFiles(directory)).isEqualTo(before);
  }

  @Test
  @Tag("long")
  void appendOnlyClusteredDeltaTableWithV2CheckpointsTakesOnlyAppends() throws IOException {
    try (SparkTableFixture fixture = new SparkTableFixture(TableFormat.DELTA, directory)) {
      fixture.runSql(
          """
          CREATE TABLE $table (id INT NOT NULL COMMENT 'key') USING delta CLUSTER BY (id) TBLPROPERTIES (
            delta.appendOnly = true, delta.checkpointPolicy = 'v2', delta.checkpointInterval = 2)\
          """);
      fixture.runSql("INSERT INTO $table VALUES 0");
      fixture.runSql("INSERT INTO $table VALUES 1");
      for (int id = 2; id < 6; id++) {
        fixture.appendRows("SELECT %d id, 'x' added".formatted(id));
        fixture.table.close();
      }
      fixture.runSql("OPTIMIZE $table");

      assertThatThrownBy(fixture.table::checkRewritable).hasMessageContaining("delta.appendOnly");
      TestTables.assertIds("delta", directory, 0, 1, 2, 3, 4, 5);
      assertThat(fixture.table.getSchema().orElseThrow().toDDL())
          .isEqualTo("id INT NOT NULL COMMENT 'key',added STRING");
    }
  }

  @Test
  void icebergPartitionTransformsMatchSparks() throws IOException {
    Schema schema = parseSchema("id BIGINT, ts TIMESTAMP, s STRUCT<name: STRING>, n DECIMAL(5,2)");
    icebergTables.create(
        schema,
        PartitionSpec.builderFor(schema)
            .bucket("id", 16)
            .hour("ts")
            .truncate("s.name", 2)
            .identity("n")
            .build(),
        directory.toString());
    String query =
        "SELECT * FROM VALUES (7L, TIMESTAMP'1969-12-31 23:30:00Z', named_struct('name', 'é😀z'), 1.50BD), (NULL, NULL, NULL, NULL) AS t(id, ts, s, n)";
    try (SparkTableFixture fixture = new SparkTableFixture(TableFormat.ICEBERG, directory)) {
      fixture.runSql("INSERT INTO $table " + query);

      fixture.appendRows(query);

      assertThat(
              collectRows(
                  TestTables.readTable("iceberg", directory + "#partitions"), "record_count"))
          .containsExactly("2", "2");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG"})
  @Tag("long")
  void commitsInterleaveWithCompactionAndInserts(TableFormat format) throws Exception {
    try (SparkTableFixture fixture = new SparkTableFixture(format, directory)) {
      fixture.appendRows("SELECT 0 id");
      if (format == TableFormat.ICEBERG) {
        icebergTables
            .load(directory.toString())
            .updateProperties()
            .set("commit.retry.num-retries", "30")
            .commit();
      }
      CompletableFuture<?> spark =
          CompletableFuture.runAsync(
              () -> {
                for (int id = -2; id < 0; id++) {
                  fixture.runSql("INSERT INTO $table VALUES %d".formatted(id));
                  compactTable(fixture);
                }
              },
              // Hadoop's reads need the common pool, and a new thread inherits the session.
              task -> new Thread(task).start());
      int endId = 1;
      while (!spark.isDone()) {
        fixture.appendRows("SELECT %d id".formatted(endId++));
        Thread.sleep(1000);
      }
      spark.join();

      TestTables.assertIds(format.toString(), directory, IntStream.range(-2, endId).toArray());
      assertThat(fixture.table.findLastBatchId(SparkTableFixture.QUERY_ID)).hasValue(endId - 1);
    }
  }

  private void compactTable(SparkTableFixture fixture) {
    if (fixture.table.getFormat() == TableFormat.DELTA) {
      fixture.runSql("OPTIMIZE $table");
    } else {
      SparkActions.get(getSparkSession())
          .rewriteDataFiles(icebergTables.load(directory.toString()))
          .option("rewrite-all", "true")
          .execute();
    }
  }
}
