package dev.longshore.cli.ingest;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static dev.longshore.cli.testing.TestTables.assertIds;
import static dev.longshore.cli.testing.TestTables.writeFile;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.console.ExitCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangedFileTest {
  @TempDir Path directory;
  private Path source;
  private Path table;

  @BeforeEach
  void resolvePaths() {
    source = directory.resolve("in");
    table = directory.resolve("table");
  }

  private void loadAndCorrectFile(Object... flags) throws IOException {
    writeFile(source.resolve("1.csv"), "id\n1\n2\n");
    writeFile(source.resolve("2.csv"), "id\n3\n");
    runLongshore(Stream.concat(Stream.of("ingest", source, table), Stream.of(flags)).toArray())
        .assertSuccess();
    writeFile(source.resolve("1.csv"), "id\n1\n20\n21\n");
    writeFile(source.resolve("3.csv"), "id\n4\n");
  }

  @ParameterizedTest
  @CsvSource({"delta", "iceberg"})
  void changeIsReportedOnEveryRunUntilItIsReplaced(String sink) throws IOException {
    loadAndCorrectFile("--sink", sink);
    for (int run = 0; run < 2; run++) {
      assertThat(runLongshore("ingest", source, table).assertExitCode(ExitCode.CHECK_FAILED).out())
          .contains("Changed: " + source.resolve("1.csv"), "--on-change");
    }
    assertIds(sink, table, 1, 2, 3, 4);

    runLongshore("ingest", source, table, "--on-change=replace").assertSuccess();
    assertIds(sink, table, 1, 20, 21, 3, 4);

    writeFile(source.resolve("2.csv"), "id\n");
    runLongshore("ingest", source, table).assertSuccess();
    assertIds(sink, table, 1, 20, 21, 4);
  }

  @Test
  void appendKeepsEarlierRows() throws IOException {
    loadAndCorrectFile("--sink=parquet", "--on-change=append");
    runLongshore("ingest", source, table).assertSuccess();
    assertIds("parquet", table, 1, 2, 3, 4, 1, 20, 21);
  }

  @Test
  void ignoreResolvesAReportedChange() throws IOException {
    loadAndCorrectFile("--sink=parquet");
    runLongshore("ingest", source, table).assertExitCode(ExitCode.CHECK_FAILED);
    runLongshore("ingest", source, table, "--on-change=ignore").assertSuccess();
    runLongshore("ingest", source, table).assertSuccess();
    assertIds("parquet", table, 1, 2, 3, 4);
  }

  @Test
  void replaceIsRefusedWhereEarlierRowsCannotBeFound() throws IOException {
    loadAndCorrectFile("--provenance=none");
    runLongshore("ingest", source, table, "--on-change=replace").assertExitCode(ExitCode.FAILED);
    runLongshore("ingest", source, table, "--provenance=file")
        .assertExitCode(ExitCode.CHECK_FAILED);

    assertThat(
            runLongshore("ingest", source, table, "--on-change=replace")
                .assertExitCode(ExitCode.FAILED)
                .err())
        .contains("CF_REPLACE_NOT_POSSIBLE", "1.csv");

    assertIds("delta", table, 1, 2, 3, 4);
  }

  @Test
  void quarantinedReplacementKeepsEarlierRowsUntilAGoodOneArrives() throws IOException {
    loadAndCorrectFile("--on-change=replace", "--quarantine", directory.resolve("bad"));
    writeFile(source.resolve("1.csv"), "<html><body>503</body></html>\n");
    runLongshore("ingest", source, table).assertExitCode(ExitCode.CHECK_FAILED);
    assertIds("delta", table, 1, 2, 3, 4);

    writeFile(source.resolve("1.csv"), "id\n7\n");
    runLongshore("ingest", source, table).assertSuccess();

    assertIds("delta", table, 7, 3, 4);
  }
}
