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
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.cli.testing.JsonKeys;
import dev.longshore.cli.testing.TestTables;
import dev.longshore.table.commit.TableFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IngestTest {
  @TempDir Path directory;
  private Path source;
  private Path table;

  @BeforeEach
  void resolvePaths() {
    source = directory.resolve("new files");
    table = directory.resolve("my table");
  }

  @ParameterizedTest
  @EnumSource(TableFormat.class)
  void addsColumnWithSpaceInName(TableFormat sink) throws IOException {
    writeFile(source.resolve("1.csv"), "id,name\n1,kettle\n");
    runLongshore("ingest", source, table, "--sink", sink).assertSuccess();
    writeFile(source.resolve("2.csv"), "id,unit price,name\n2,4.5,cup\n");

    JsonNode summary = runLongshore("ingest", source, table, "--json").assertSuccess().parseJson();

    assertThat(List.of(summary.get("files").asInt(), summary.get("rows").asInt()))
        .containsExactly(1, 1);
    assertThat(collectRows(readTable(sink.toString(), table), "id + 1", "name", "`unit price`"))
        .containsExactlyInAnyOrder("2|kettle|null", "3|cup|4.5");
  }

  @Test
  void rejectsCheckpointWithoutTable() throws IOException {
    writeJsonRecord(source.resolve("1.json"), 10);
    runLongshore("ingest", source, table, "--sink", "parquet").assertSuccess();
    runLongshore("ingest", source, table, "--sink", "delta")
        .assertError(ExitCode.FAILED, "is a parquet table");
    Files.move(table.resolve("_spark_metadata"), directory.resolve("lost"));
    runLongshore("ingest", source, table).assertError(ExitCode.FAILED, "a checkpoint but no table");
  }

  @Test
  void widensDeltaColumnWhenEnabled() throws IOException {
    String widen = "cloudFiles.schemaEvolutionMode=addNewColumnsWithTypeWidening";
    writeFile(source.resolve("1.csv"), "id\n1\n");
    runLongshore("ingest", source, table, "-o", widen).assertSuccess();
    writeFile(source.resolve("2.csv"), "id\n5000000000\n");
    runLongshore("ingest", source, table, "-o", widen).assertSuccess();
    assertThat(collectRows(readTable("delta", table), "id"))
        .containsExactlyInAnyOrder("1", "5000000000");
  }

  @Test
  void excludesTableInsideSource() throws IOException {
    writeJsonRecord(source.resolve("1.json"), 10);
    Path inside = source.resolve("table");
    runLongshore("ingest", source, inside, "--sink", "parquet", "--schema", "id INT")
        .assertSuccess();
    assertThat(runLongshore("ingest", source, inside, "--schema", "id INT").assertSuccess().out())
        .startsWith("No new files");
    runLongshore("verify", inside).assertSuccess();
    assertIds("parquet", inside, 10);
  }

  @Test
  void rejectsMixedFormatsWithoutGlobFilter() throws IOException {
    writeJsonRecord(source.resolve("1.json"), 10);
    writeFile(source.resolve("2.csv"), "id\n11\n");
    runLongshore("ingest", source, table)
        .assertError(ExitCode.FAILED, "2.csv, 1.json", "pathGlobFilter='*.csv'");
    runLongshore("ingest", source, table, "--format", "csv")
        .assertError(ExitCode.FAILED, "several formats");
    assertThat(table).doesNotExist();

    runLongshore("ingest", source, table, "--sink", "parquet", "-o", "pathGlobFilter=*.csv")
        .assertSuccess();

    assertThat(runLongshore("ingest", source, table).assertSuccess().out())
        .startsWith("No new files");
    assertIds("parquet", table, 11);
  }

  @Test
  void rejectsInvalidSourceAndTablePaths() throws IOException {
    runLongshore("ingest", source, table).assertError(ExitCode.FAILED, "There are no files");
    Path file = writeFile(source.resolve("data"), "?");
    runLongshore("ingest", source, table).assertError(ExitCode.FAILED, "Specify --format");
    runLongshore("ingest", table, source)
        .assertError(ExitCode.FAILED, "contains files but no table");
    runLongshore("ingest", source, file).assertError(ExitCode.FAILED, "is a file");
    runLongshore("ingest", table.resolve("in"), table)
        .assertError(ExitCode.FAILED, "is inside the table's directory");
    assertThat(table).doesNotExist();
  }

  @Test
  void dryRunShowsSchemaAndRowsAndWritesNothing() throws IOException {
    writeFile(source.resolve("1.json"), "{\"id\": 1, \"note\": \"\\u001b[2J\"}\nbroken\n");
    Map<Path, String> before = TestTables.readAllFiles(directory);

    CommandResult run =
        runLongshore(
                "ingest",
                source,
                table,
                "--dry-run",
                "-o",
                "badRecordsPath=" + directory.resolve("bad"))
            .assertSuccess();

    assertThat(run.out())
        .containsPattern("id +bigint")
        .containsPattern("1 +\\\\u001b\\[2J")
        .doesNotContain("\u001b");
    assertThat(TestTables.readAllFiles(directory)).isEqualTo(before);
  }

  @Test
  void rejectsFilesWithExtensionOfOtherFormat() throws IOException {
    writeFile(source.resolve("a.xml"), "<r/>");
    runLongshore("ingest", source, table, "--format", "csv")
        .assertError(ExitCode.FAILED, "a.xml, whose extension does not match format csv");

    writeFile(source.resolve("README.txt"), "Ask Bob.\n");
    runLongshore("ingest", source, table).assertError(ExitCode.FAILED, "pathGlobFilter='*.xml'");
    runLongshore("ingest", source, table, "--format", "xml")
        .assertError(ExitCode.FAILED, "several formats");
    assertThat(table).doesNotExist();
  }

  @Test
  void laterRunReusesDeclaredSchemaAndRejectsMissingSource() throws IOException {
    writeJsonRecord(source.resolve("1.json"), 10);
    runLongshore("ingest", source, table, "--sink", "parquet", "--schema", "id INT")
        .assertSuccess();
    writeJsonRecord(source.resolve("2.json"), 11);

    runLongshore("ingest", directory.resolve("mistyped"), table, "--format", "json")
        .assertError(ExitCode.FAILED, "There are no files");
    runLongshore("ingest", source, table).assertSuccess();

    assertThat(readTable("parquet", table).schema().catalogString())
        .isEqualTo("struct<id:int,_source_file:string>");
    assertIds("parquet", table, 10, 11);
  }

  @Test
  void rowsAreCountedEvenWhenDeltaCastsAColumn() throws IOException {
    writeJsonRecord(source.resolve("1.json"), 10);
    runLongshore("ingest", source, table, "--schema", "id INT").assertSuccess();
    writeJsonRecord(source.resolve("2.json"), 11);

    assertThat(runLongshore("ingest", source, table, "--schema", "id BIGINT").assertSuccess().out())
        .contains("1 row from 1 file");
    assertIds("delta", table, 10, 11);
  }

  @Test
  void rejectsRoundingCastToDeltaColumn() throws IOException {
    writeFile(source.resolve("1.json"), "{\"item\": {\"kg\": 1}}");
    runLongshore("ingest", source, table).assertSuccess();
    writeFile(source.resolve("2.json"), "{\"item\": {\"kg\": 2.5}}");

    runLongshore("ingest", source, table, "-o", "cloudFiles.schemaHints=item.kg DOUBLE")
        .assertError(ExitCode.FAILED, "item.kg is read as DOUBLE", "the table's BIGINT");
    runLongshore("ingest", source, table, "-o", "cloudFiles.schemaHints=item.kg BIGINT")
        .assertSuccess();

    assertThat(
            collectRows(
                readTable("delta", table),
                "item.kg",
                "get_json_object(_rescued_data, '$.item.kg')"))
        .containsExactlyInAnyOrder("1|null", "null|2.5");
  }

  @Test
  void printsInferenceNoticesInDryRunAndIngest() throws IOException {
    writeFile(source.resolve("1.csv"), "id,shipped\n1,03/04/2026\n");

    CommandResult dryRun = runLongshore("ingest", source, table, "--dry-run").assertSuccess();
    CommandResult ingest =
        runLongshore("ingest", source, table, "--sink=parquet", "--json").assertSuccess();

    assertThat(List.of(dryRun.err(), ingest.err()))
        .allSatisfy(err ->
            assertThat(err)
                .startsWith("Notice: ")
                .contains("shipped", "03/04/2026", "dateFormat")
                .hasLineCount(1));
    assertThat(JsonKeys.collectKeys(ingest))
        .contains(
            "/notices[]/column string",
            "/notices[]/value string",
            "/notices[]/option string",
            "/notices[]/file string",
            "/notices[]/line number",
            "/notices[]/message string");
  }
}
