package dev.longshore.cli.ingest;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static dev.longshore.cli.testing.TestTables.assertIds;
import static dev.longshore.cli.testing.TestTables.collectRows;
import static dev.longshore.cli.testing.TestTables.readTable;
import static dev.longshore.cli.testing.TestTables.writeFile;
import static dev.longshore.cli.testing.TestTables.writeJsonRecord;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.TestTables;
import dev.longshore.table.commit.TableFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableLayoutTest {
  @TempDir Path directory;
  private Path source;
  private Path table;

  @BeforeEach
  void resolvePaths() {
    source = directory.resolve("in");
    table = directory.resolve("table");
  }

  @Test
  void newTableHasFilePathAsTheSourceGivesIt() throws IOException {
    writeJsonRecord(source.resolve("a b#é.json"), 10);
    runLongshore("ingest", source, table, "--sink=parquet", "--provenance=time").assertSuccess();

    Dataset<Row> rows = readTable("parquet", table);
    assertThat(rows.columns()).containsExactly("id", "_rescued_data", "_source_file", "_load_time");
    assertThat(collectRows(rows, "_source_file"))
        .isEqualTo(
            collectRows(
                TestTables.getSparkSession()
                    .read()
                    .format("cloudFiles")
                    .option("cloudFiles.format", "json")
                    .load(source.toString()),
                "_metadata.file_path"));
    assertThat(collectRows(rows, "now() - _load_time BETWEEN INTERVAL 0 HOURS AND INTERVAL 1 HOUR"))
        .containsExactly("true");
  }

  @Test
  void existingTableGetsProvenanceOnlyOnRequest() throws IOException {
    writeJsonRecord(source.resolve("1.json"), 10);
    runLongshore("ingest", source, table, "--provenance=none").assertSuccess();
    writeJsonRecord(source.resolve("2.json"), 11);
    runLongshore("ingest", source, table, "--unset=provenance").assertSuccess();
    assertThat(readTable("delta", table).columns()).containsExactly("id", "_rescued_data");

    writeJsonRecord(source.resolve("3.json"), 12);
    runLongshore("ingest", source, table, "--provenance=file").assertSuccess();

    assertThat(collectRows(readTable("delta", table), "id", "_source_file"))
        .containsExactlyInAnyOrder("10|null", "11|null", "12|file:" + source.resolve("3.json"));
  }

  @Test
  void sourceColumnIsNeverOverwrittenByProvenance() throws IOException {
    writeFile(source.resolve("1.csv"), "id,_Source_File\n1,mine\n");
    runLongshore("ingest", source, table, "--sink=parquet")
        .assertError(ExitCode.FAILED, "CF_PROVENANCE_COLUMN_CONFLICT", "--provenance none");
    runLongshore("ingest", source, table, "--sink=parquet", "--provenance=none").assertSuccess();
    assertThat(collectRows(readTable("parquet", table), "_source_file")).containsExactly("mine");
  }

  @ParameterizedTest
  @EnumSource(TableFormat.class)
  void partitionsByColumnsOfTheDataAndThePath(TableFormat sink) throws IOException {
    writeFile(source.resolve("day=2026-03-01/1.csv"), "id,shop\n1,a/b\n2,\n");
    runLongshore("ingest", source, table, "--sink", sink, "--partition-by=day,shop")
        .assertSuccess();
    writeFile(source.resolve("day=2026-03-02/2.csv"), "id,shop,price\n3,c,4\n");
    JsonNode summary = runLongshore("ingest", source, table, "--json").assertSuccess().parseJson();

    assertThat(summary.get("newColumns").toString()).isEqualTo("[\"price\"]");
    assertThat(collectRows(readTable(sink.toString(), table), "id", "shop", "string(day)", "price"))
        .containsExactlyInAnyOrder(
            "1|a/b|2026-03-01|null", "2|null|2026-03-01|null", "3|c|2026-03-02|4");
    assertThat(TestTables.readAllFiles(table).keySet())
        .anyMatch(file -> file.toString().contains("/day=2026-03-02/shop=c/"));
  }

  @Test
  void catalogNameNeverBecomesDirectory() throws IOException {
    writeJsonRecord(source.resolve("1.json"), 10);
    runLongshore("ingest", source, "lake.orders")
        .assertError(ExitCode.FAILED, "--catalog", "./lake.orders");
    assertThat(Path.of("lake.orders")).doesNotExist();
  }

  @Test
  void loadsTableOfJdbcCatalogByName() throws IOException {
    Object[] command = {
      "ingest",
      source,
      "lake.orders",
      "--catalog=jdbc:sqlite:" + directory.resolve("catalog.db"),
      "--catalog-option=name=lake",
      "--catalog-option=warehouse=" + directory.resolve("warehouse")
    };
    writeJsonRecord(source.resolve("1.json"), 10);
    assertThat(runLongshore(command).assertSuccess().out())
        .startsWith("Loaded 1 row")
        .contains("into lake.orders");
    writeJsonRecord(source.resolve("2.json"), 11);
    assertThat(runLongshore(command).assertSuccess().out()).startsWith("Loaded 1 row");
    assertThat(runLongshore(command).assertSuccess().out()).startsWith("No new files");
    assertIds("parquet", directory.resolve("warehouse/lake/orders/data"), 10, 11);
  }

  @Test
  void tableWithCheckConstraintIsRefusedBeforeAnythingIsWritten() throws IOException {
    TestTables.getSparkSession()
        .sql("CREATE TABLE delta.`%s` (id BIGINT) USING delta".formatted(table));
    TestTables.getSparkSession()
        .sql("ALTER TABLE delta.`%s` ADD CONSTRAINT small CHECK (id < 5)".formatted(table));
    Map<Path, String> before = TestTables.readAllFiles(table);
    writeJsonRecord(source.resolve("1.json"), 10);

    runLongshore("ingest", source, table).assertError(ExitCode.FAILED, "cloudFiles");

    assertThat(TestTables.readAllFiles(table)).isEqualTo(before);
  }

  @Test
  void lateValueOfLargeFileGivesTheSchemaOfFullInference() throws IOException {
    String rows =
        IntStream.range(0, 100_000)
            .mapToObj("{\"id\": %d}\n"::formatted)
            .collect(Collectors.joining());
    writeFile(source.resolve("1.json"), rows + "{\"id\": 0.5, \"late\": true}\n");

    runLongshore("ingest", source, table, "--sink=parquet").assertSuccess();

    assertThat(
            collectRows(
                readTable("parquet", table),
                "count(*)",
                "count(late)",
                "count(_rescued_data)",
                "typeof(max(id))"))
        .containsExactly("100001|1|0|double");
    assertThat(TestTables.readAllFiles(table).keySet())
        .filteredOn(file -> file.toString().endsWith(".parquet"))
        .hasSize(1);
  }
}
