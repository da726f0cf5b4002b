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
import dev.longshore.cli.testing.ChildProcess;
import dev.longshore.cli.testing.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuarantineTest {
  @TempDir Path directory;
  private Path source;
  private Path table;

  @BeforeEach
  void resolvePaths() {
    source = directory.resolve("in");
    table = directory.resolve("table");
  }

  @Test
  void truncatedFileGivesNoRowsAndLoadsOnceItIsSentAgain() throws IOException {
    Path quarantine = directory.resolve("bad");
    writeJsonRecord(source.resolve("1.json"), 10);
    writeJsonRecord(source.resolve("3.json"), 11);
    String rows =
        IntStream.range(100, 50_100)
            .mapToObj("{\"id\": %d}\n"::formatted)
            .collect(Collectors.joining());
    ChildProcess.runCommand(directory, "gzip", writeFile(directory.resolve("2.json"), rows))
        .assertSuccess();
    byte[] complete = Files.readAllBytes(directory.resolve("2.json.gz"));
    byte[] truncated = Arrays.copyOf(complete, complete.length / 2);
    writeFile(source.resolve("day/2.json.gz"), truncated);

    JsonNode summary =
        runLongshore(
                "ingest", source, table, "--sink=parquet", "--quarantine", quarantine, "--json")
            .assertExitCode(ExitCode.CHECK_FAILED)
            .parseJson();

    assertIds("parquet", table, 10, 11);
    assertThat(
            List.of(
                summary.get("files").asInt(),
                summary.get("rows").asInt(),
                summary.get("skippedFiles").asInt()))
        .containsExactly(2, 2, 0);
    assertThat(summary.at("/quarantinedFiles/0/errorClass").asText()).isEqualTo("CF_FILE_CORRUPT");
    assertThat(quarantine.resolve("day/2.json.gz")).hasBinaryContent(truncated);
    assertThat(quarantine.resolve("day/2.json.gz.reason.json"))
        .content()
        .contains("CF_FILE_CORRUPT", "day/2.json.gz");

    writeFile(source.resolve("day/2.json.gz"), complete);
    runLongshore("ingest", source, table).assertSuccess();
    assertThat(collectRows(readTable("parquet", table), "count(*)", "count(DISTINCT id)"))
        .containsExactly("50002|50002");
  }

  @Test
  void shareOfRescuedRowsDecidesPerFile() throws IOException {
    Path quarantine = directory.resolve("bad");
    writeFile(source.resolve("1.csv"), "id,n\n1,1\n");
    runLongshore(
            "ingest",
            source,
            table,
            "--sink=parquet",
            "--quarantine",
            quarantine,
            "--max-bad-records=25%")
        .assertSuccess();
    writeFile(source.resolve("2.csv"), "id,n\n2,x\n3,1\n4,1\n5,1\n");
    writeFile(source.resolve("3.csv"), "id,n\n6,x\n7,1\n8,1\n");

    CommandResult run = runLongshore("ingest", source, table).assertExitCode(ExitCode.CHECK_FAILED);

    assertThat(run.out())
        .contains("4 rows from 1 file", "rescued values of 1 row", "quarantined 1 file");
    assertThat(run.err()).contains("3.csv", "1 of its 3 records");
    assertIds("parquet", table, 1, 2, 3, 4, 5);

    writeFile(source.resolve("3.csv"), "id,n\n6,y\n");
    runLongshore("ingest", source, table).assertExitCode(ExitCode.CHECK_FAILED);
    assertThat(quarantine.resolve("3.csv")).content().contains("6,x");
    assertThat(quarantine.resolve("3.csv.2")).content().contains("6,y");
  }

  @Test
  void conflictingSettingsAreRejectedAndNotStored() throws IOException {
    writeJsonRecord(source.resolve("1.json"), 10);
    runLongshore("ingest", source, table, "--quarantine", source.resolve("bad"))
        .assertError(ExitCode.FAILED, "inside the source");
    runLongshore("ingest", source, table, "--max-bad-records=0.1")
        .assertError(ExitCode.FAILED, "requires --quarantine");
    runLongshore("ingest", source, table, "--max-bad-records=5")
        .assertError(ExitCode.USAGE, "0.01 or 1%");
    runLongshore(
            "ingest",
            source,
            table,
            "--quarantine",
            directory.resolve("bad"),
            "-oignoreCorruptFiles=true")
        .assertError(ExitCode.FAILED, "Choose one");
    assertThat(table).doesNotExist();
  }
}
