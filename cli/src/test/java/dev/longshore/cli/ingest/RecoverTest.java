package dev.longshore.cli.ingest;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static dev.longshore.cli.testing.TestTables.collectRows;
import static dev.longshore.cli.testing.TestTables.readTable;
import static dev.longshore.cli.testing.TestTables.writeFile;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.TestTables;
import dev.longshore.table.commit.TableFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RecoverTest {
  @TempDir Path directory;
  private Path source;
  private Path table;

  @BeforeEach
  void resolvePaths() {
    source = directory.resolve("new files");
    table = directory.resolve("table");
  }

  @Test
  void recoversDeletedCheckpointOfParquetTable() throws IOException {
    recoversDeletedCheckpoint(TableFormat.PARQUET);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG"})
  void recoversDeletedCheckpoint(TableFormat format) throws IOException {
    String repeatedRow = "{\"id\": 1, \"a.b\": {\"tags\": [\"x\"]}}\n";
    writeFile(source.resolve("day=1/é 100%.json"), repeatedRow + "{\"id\": 2}\n");
    writeFile(source.resolve("day=1/single.json"), "{\"id\": 3}\n");
    runLongshore("ingest", source, table, "--sink", format).assertSuccess();
    runLongshore("recover", source, table).assertError(ExitCode.FAILED, "_checkpoint exists");
    Files.move(table.resolve("_checkpoint"), directory.resolve("deleted"));
    // New files that overlap the table's rows partly and completely.
    writeFile(
        source.resolve("day=1/a-overlap.json"), repeatedRow + "{\"id\": 4, \"more\": true}\n");
    writeFile(source.resolve("day=1/a-duplicate.json"), "{\"id\": 3}\n");

    runLongshore("ingest", source, table).assertError(ExitCode.FAILED, "has no checkpoint");
    assertThat(runLongshore("recover", source, table).assertSuccess().out())
        .contains("2 found in the table", "2 new files");
    runLongshore("ingest", source, table).assertSuccess();

    assertThat(collectRows(readTable(format.toString(), table), "id"))
        .containsExactlyInAnyOrder("1", "2", "3", "1", "4", "3");
    runLongshore("verify", table).assertSuccess();
  }

  @Test
  void rejectsOptionsThatReadOtherRowsOrTypes() throws IOException {
    writeFile(source.resolve("1.csv"), "id,name\n1,none\n");
    runLongshore(
            "ingest",
            source,
            table,
            "--sink=parquet",
            "-onullValue=none",
            "-ocloudFiles.schemaHints=id STRING")
        .assertSuccess();
    Files.move(table.resolve("_checkpoint"), directory.resolve("deleted"));

    runLongshore("recover", source, table)
        .assertError(ExitCode.FAILED, "schemaHints='`id` STRING'");
    runLongshore("recover", source, table, "-ocloudFiles.schemaHints=`id` STRING")
        .assertError(ExitCode.FAILED, "1 row that no source file");
    assertThat(table.resolve("_checkpoint")).doesNotExist();
    runLongshore("recover", source, directory.resolve("absent"))
        .assertError(ExitCode.FAILED, "no table");
  }

  @Test
  void rejectsNewFileWithSameRowsAsRemovedFile() throws IOException {
    Path first = TestTables.writeJsonRecord(source.resolve("1.json"), 10);
    runLongshore("ingest", source, table, "--sink=parquet").assertSuccess();
    Path old = Files.move(table.resolve("_checkpoint"), directory.resolve("old"));
    Files.move(first, source.resolve("2.json"));

    runLongshore("recover", source, table, "--from", old)
        .assertError(ExitCode.FAILED, "same rows as a removed one");
  }
}
