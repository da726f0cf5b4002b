package dev.longshore.spark.scan;

import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.spark.TestSpark.getSession;
import static dev.longshore.spark.TestSpark.newStreamReader;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.testing.ServerProcess;
import dev.longshore.spark.source.SourceFixture;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A filter returns the same rows whether or not statistics are used, and decodes fewer with them.
 */
class FilterPushdownTest extends SourceFixture {
  private static final int ROW_COUNT = 20_000;
  private static final String[] COLUMNS = {
    "id",
    "CAST(id AS INT) small",
    "concat('k', lpad(id, 5, '0')) name",
    "CAST(id / 100 AS DECIMAL(9, 2)) price",
    "CASE id WHEN 7 THEN double('NaN') WHEN 15000 THEN double('-0.0') ELSE double(id + 1) END score",
    "date_add(DATE'2000-01-01', CAST(id AS INT)) day",
    "timestamp_millis(id * 1000) time",
    "IF(id = 9, NULL, named_struct('rank', id)) item",
    "IF(id = 11, NULL, id) `a.b`"
  };

  private static final List<String> SELECTIVE_FILTERS =
      List.of(
          "id = 12345",
          "small < 10",
          "name < 'k00010'",
          "price >= 199.5",
          "day = DATE'2000-02-01'",
          "item.rank IN (5, 19999)",
          "`a.b` IS NULL",
          "id < 5 OR id > 19990",
          "id < 50 AND length(name) = 6",
          "score < 5",
          "score > 19990",
          "id > 99999",
          "id = (SELECT max(id) FROM range(9))");

  private static final List<String> OTHER_FILTERS =
      List.of(
          "name LIKE 'k0001%'",
          "score = 0",
          "score >= 0",
          "score = double('NaN')",
          "NOT (score <= 19990)",
          "item.rank IS NULL",
          "small < 5000000000",
          "small IN (3, 4294967300)",
          "time < timestamp_micros(1000000500)",
          "id < 5 OR length(name) = 6",
          "NOT (id > 5 AND length(name) = 7)",
          "id NOT IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)",
          "day > DATE'1500-01-01'");

  private void writeFile(String format) {
    setSessionConf("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MILLIS");
    getSession()
        .range(0, ROW_COUNT, 1, 1)
        .selectExpr(COLUMNS)
        .write()
        .mode("append")
        .format(format)
        .options(
            Map.of(
                "parquet.block.size",
                "200000",
                "parquet.page.row.count.limit",
                "1000",
                "orc.row.index.stride",
                "1000"))
        .save(sourceDirectory.toString());
  }

  private Dataset<Row> readFiles(String format) {
    return getSession()
        .read()
        .format("cloudFiles")
        .option("cloudFiles.format", format)
        .load(sourceDirectory.toString());
  }

  /**
   * Asserts that the rows are those of a filter that is not pushed down; returns the number
   * decoded.
   */
  private static long assertSameRows(
      Dataset<Row> table, Dataset<Row> unfiltered, String condition) {
    Dataset<Row> filtered = table.where(condition).select("id", "name");
    assertThat(filtered.collectAsList())
        .as(condition)
        .matches(
            rows -> rows.equals(unfiltered.where(condition).select("id", "name").collectAsList()),
            "equals the unfiltered scan's rows");
    SparkPlan scan = filtered.queryExecution().executedPlan().collectLeaves().head();
    return scan.metrics().apply("numOutputRows").value();
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  @Tag("long")
  void statisticsSkipRowsAndChangeNoResult(String format) {
    setSessionConf("spark.sql.adaptive.enabled", false);
    setSessionConf("spark.sql.codegen.wholeStage", false);
    writeFile(format);
    Dataset<Row> table = readFiles(format);
    Dataset<Row> unfiltered = table.localCheckpoint();
    for (String condition : SELECTIVE_FILTERS) {
      // A NaN leaves its Parquet row group without statistics.
      assertThat(assertSameRows(table, unfiltered, condition))
          .as(condition)
          .isLessThan(condition.contains("score") ? ROW_COUNT : ROW_COUNT / 5);
    }
    OTHER_FILTERS.forEach(condition -> assertSameRows(table, unfiltered, condition));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void convertedAndRescuedValuesAreFilteredAfterConversion(String format) {
    setSessionConf("spark.sql.adaptive.enabled", false);
    writeFile(format);
    Dataset<Row> table =
        getSession()
            .read()
            .format("cloudFiles")
            .option("cloudFiles.format", format)
            .option("rescuedDataColumn", "rescued")
            .schema("id BIGINT, name INT, small BIGINT, price DOUBLE, absent INT, score BIGINT")
            .load(sourceDirectory.toString());
    assertThat(table.where("name IS NULL AND absent IS NULL AND score IS NULL").count())
        .isEqualTo(ROW_COUNT);
    assertRows(table.where("price = 0.07D").select("id"), "7");
    assertRows(table.where("small IN (3, 4294967300)").select("id"), "3");
    assertThat(assertSameRows(table, table.localCheckpoint(), "small = 77"))
        .isLessThan(ROW_COUNT / 5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void streamCountsSkippedRowsAndStillEvolves(String format) throws Exception {
    writeFile(format);
    setSessionConf("spark.sql.files.maxPartitionBytes", "200k");
    var query =
        newWriter(loadSource(newInferringReader(format)).where("id = 5").select("id"))
            .format("noop")
            .start();
    query.awaitTermination();
    assertThat(query.recentProgress()[0].numInputRows()).isLessThan(ROW_COUNT / 5);
    assertRows(queryState("ingestion_state", "row_count"), "INGESTED|" + ROW_COUNT);

    getSession()
        .range(100, 101, 1, 1)
        .selectExpr("id", "1 added")
        .write()
        .mode("append")
        .format(format)
        .save(sourceDirectory.toString());
    assertThatThrownBy(() -> runStream(loadSource(newInferringReader(format)).where("id = 5")))
        .hasMessageContainingAll("UNKNOWN_FIELD_EXCEPTION", "added");
  }

  @Test
  void streamCountsRescuedRowsThatItsFilterDrops() throws Exception {
    writeFile("parquet");
    assertRows(
        runStream(
            loadSource(
                    newStreamReader("parquet")
                        .schema("id BIGINT")
                        .option("rescuedDataColumn", "rescued"))
                .where("id = 5")
                .selectExpr("id", "rescued IS NULL")),
        "5|false");
    assertRows(queryState("row_count", "rescued_row_count"), ROW_COUNT + "|" + ROW_COUNT);
  }

  /** pyarrow leaves NaN out of the maximum, and can write pages that are transcoded for Spark. */
  @ParameterizedTest
  @ValueSource(strings = {"1.0", "2.0", "orc"})
  void pyarrowFilesKeepTheirNaNs(String variant) throws Exception {
    String script =
        """
        import sys, pyarrow, pyarrow.orc, pyarrow.parquet
        ids = range(5000)
        table = pyarrow.table({"id": ids, "score": [float("nan") if id == 7 else id / 2 for id in ids]})
        if sys.argv[2] == "orc":
            pyarrow.orc.write_table(table, sys.argv[1], row_index_stride=1000)
        else:
            pyarrow.parquet.write_table(table, sys.argv[1], row_group_size=2500, write_batch_size=100, data_page_size=800,
                use_dictionary=False, use_byte_stream_split=["score"], write_page_index=True, data_page_version=sys.argv[2])
        """;
    assertThat(
            new ProcessBuilder(
                    ServerProcess.getToolPath("pydata/bin/python"),
                    "-c",
                    script,
                    sourceDirectory + "/file",
                    variant)
                .start()
                .waitFor())
        .isZero();
    Dataset<Row> table = readFiles(variant.equals("orc") ? "orc" : "parquet").select("id", "score");
    assertRows(table.where("score > 2499"), "7|NaN", "4999|2499.5");
    assertRows(table.where("id IN (1234, 4321)"), "1234|617.0", "4321|2160.5");
  }
}
