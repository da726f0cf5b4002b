package dev.longshore.cli.audit;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static dev.longshore.cli.testing.TestTables.assertIds;
import static dev.longshore.cli.testing.TestTables.getSparkSession;
import static dev.longshore.cli.testing.TestTables.writeFile;
import static dev.longshore.cli.testing.TestTables.writeJsonRecord;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code verify --rows}, and the repair of what it finds. */
class RowVerificationTest {
  private static final String ODD_NAME = "b [1] é+%20.json";

  @TempDir Path directory;
  private Path source;
  private Path table;

  @BeforeEach
  void writeSource() throws IOException {
    source = directory.resolve("in");
    table = directory.resolve("table");
    writeFile(source.resolve("a.json"), "{\"id\": 1}\n{\"id\": 2}\n");
    writeFile(source.resolve(ODD_NAME), "{\"id\": 3}\n{\"id\": 4}\n{\"id\": 5}\n");
  }

  @Test
  void findsAndRepairsEditsOfDeltaTableWithDeletionVectors() throws IOException {
    ingestFiles("-ocloudFiles.maxFilesPerTrigger=1");
    runSql("ALTER TABLE %s SET TBLPROPERTIES (delta.enableDeletionVectors = true)");
    runSql("OPTIMIZE %s");
    assertThat(verifyRows()).isEmpty();

    runSql("DELETE FROM %s WHERE id = 4");
    runSql("INSERT INTO %s (id, _source_file) VALUES (8, 'file:/other/x%%20y.json'), (9, NULL)");
    assertThat(table.toFile().list()).anyMatch(name -> name.startsWith("deletion_vector"));
    assertThat(verifyRows())
        .containsExactlyInAnyOrder(
            "rows-differ " + ODD_NAME + " 3 2",
            "unknown-file x y.json  1",
            "unattributed-rows table 0 1");

    runLongshore("retry", table, source.resolve(ODD_NAME), "--replace", "--now").assertSuccess();

    assertIds("delta", table, 1, 2, 3, 4, 5, 8, 9);
    runLongshore("verify", table, "--rows", "--accept=unknown-file,unattributed-rows")
        .assertSuccess();
    assertThat(runLongshore("status", table, "--json").parseJson().at("/rows/rows").asInt())
        .isEqualTo(5);
  }

  @Test
  void findsAndRepairsRowsDeletedFromIcebergTable() {
    ingestFiles("--sink=iceberg");
    getSparkSession()
        .read()
        .format("iceberg")
        .load(table.toString())
        .where("id NOT IN (1, 2, 5)")
        .write()
        .format("iceberg")
        .mode("overwrite")
        .save(table.toString());
    assertThat(verifyRows())
        .containsExactly("rows-differ a.json 2 0", "rows-differ " + ODD_NAME + " 3 2");

    runLongshore("retry", table, "a.json", "b*", "--replace", "--now").assertSuccess();

    assertIds("iceberg", table, 1, 2, 3, 4, 5);
    assertThat(verifyRows()).isEmpty();
  }

  @Test
  void commandsAcceptNameOfCatalogTable() {
    String catalog = "--catalog=jdbc:sqlite:" + directory.resolve("catalog.db");
    String warehouse = "--catalog-option=warehouse=" + directory.resolve("warehouse");
    String name = "--catalog-option=name=lake";
    runLongshore("ingest", source, "shop.orders", catalog, warehouse, name).assertSuccess();

    runLongshore("retry", "shop.orders", "a.json", "--replace", "--now", catalog, warehouse, name)
        .assertSuccess();

    assertThat(
            runLongshore("verify", "shop.orders", "--rows", catalog, warehouse, name)
                .assertSuccess()
                .out())
        .startsWith("Counted 5 rows of 2 files");
    assertThat(
            runLongshore("files", "shop.orders", "--json", catalog, warehouse, name).out().lines())
        .hasSize(3);
  }

  @Test
  void findsNoDifferenceBesideRunningLoad() throws IOException {
    ingestFiles();
    for (int id = 10; id < 30; id++) {
      writeJsonRecord(source.resolve(id + ".json"), id);
    }
    CompletableFuture<Void> load =
        CompletableFuture.runAsync(() -> ingestFiles("-ocloudFiles.maxFilesPerTrigger=1"));
    try {
      do {
        assertThat(verifyRows()).allMatch(problem -> problem.startsWith("not-ingested"));
      } while (!load.isDone());
    } finally {
      load.join();
    }
    assertThat(runLongshore("verify", table, "--rows").assertSuccess().out())
        .startsWith("Counted 25 rows of 22 files");
  }

  @Test
  void comparesTotalOfFilesLoadedBeforeColumn() throws IOException {
    ingestFiles("--provenance=none");
    runLongshore("verify", table, "--rows")
        .assertError(ExitCode.FAILED, "has no string column _source_file", "--provenance");
    runLongshore("retry", table, "a.json", "--replace")
        .assertError(ExitCode.FAILED, "has no string column _source_file");
    writeJsonRecord(source.resolve("c.json"), 10);

    ingestFiles("--provenance=file");

    assertThat(runLongshore("verify", table, "--rows").assertSuccess().out())
        .contains("Counted 6 rows of 1 file", "excused: 2 before-column");
  }

  @Test
  void verifiesOwnQueryByNestedColumnAndReportsUnknownCounts() throws Exception {
    Path checkpoint = directory.resolve("checkpoint");
    getSparkSession()
        .readStream()
        .format("cloudFiles")
        .option("cloudFiles.format", "json")
        .schema("id INT")
        .load(source.toString())
        .selectExpr("id", "_metadata AS origin")
        .where("id + 0 * rand() <> 3")
        .writeStream()
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.AvailableNow())
        .start(table.toString())
        .awaitTermination();

    assertThat(verifyQuery(checkpoint)).containsExactly("rows-differ " + ODD_NAME + " 3 2");
    runLongshore("verify", checkpoint, "--rows").assertError(ExitCode.USAGE, "--table");
    runLongshore("retry", checkpoint, "a.json", "--replace")
        .assertError(ExitCode.USAGE, "requires a table created by ingest");

    Path adopted = directory.resolve("adopted");
    Path export =
        Files.writeString(directory.resolve("paths.csv"), "path\n" + source + "/a.json\n");
    runLongshore("adopt", source, adopted, "--state", export, "--all-ingested", "--last-batch=0")
        .assertSuccess();
    assertThat(verifyQuery(adopted)).contains("unknown-count a.json  2");
    assertThat(runLongshore("status", adopted).out()).contains("no count for 1 file");
  }

  private void ingestFiles(String... flags) {
    List<Object> arguments = new ArrayList<>(List.of("ingest", source, table));
    arguments.addAll(List.of(flags));
    runLongshore(arguments.toArray()).assertSuccess();
  }

  private void runSql(String statement) {
    getSparkSession().sql(statement.formatted("delta.`" + table + "`")).collect();
  }

  private List<String> verifyRows() {
    return listProblems(runLongshore("verify", table, "--rows", "--json"));
  }

  private List<String> verifyQuery(Path checkpoint) {
    return listProblems(
        runLongshore(
            "verify", checkpoint, "--table", table, "--column=origin.file_path", "--json"));
  }

  /** Returns each problem with its file's name and its expected and actual rows. */
  private static List<String> listProblems(CommandResult run) {
    List<String> problems = new ArrayList<>();
    for (JsonNode problem : run.parseJson().path("problems")) {
      problems.add(
          String.join(
              " ",
              problem.get("problem").asText(),
              Path.of(problem.get("path").asText()).getFileName().toString(),
              problem.path("expectedRows").asText(),
              problem.path("actualRows").asText()));
    }
    run.assertExitCode(ExitCode.of(problems.isEmpty()));
    return problems;
  }
}
