package dev.longshore.cli.ingest;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.testing.ChildProcess;
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.cli.testing.TestTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ingests workbooks and archives that Python libraries wrote, without naming their format. */
class ExcelAndArchivesTest {
  @TempDir static Path samples;
  @TempDir Path source;
  @TempDir Path table;

  @BeforeAll
  static void writeSamples() throws IOException {
    runPython("format/src/test/python/write_workbooks.py", samples);
    runPython("format/src/test/python/write_archives.py", samples);
  }

  private static void runPython(String script, Path directory) throws IOException {
    Path python = CommandResult.ROOT.resolve(".tools/pydata/bin/python");
    ChildProcess.runCommand(samples, python, CommandResult.ROOT.resolve(script), directory)
        .assertSuccess();
  }

  private void addFiles(String... names) throws IOException {
    for (String name : names) {
      TestTables.writeFile(source.resolve(name), Files.readAllBytes(samples.resolve(name)));
    }
  }

  private List<String> collectRows(String... columns) {
    return TestTables.collectRows(TestTables.readTable("delta", table), columns);
  }

  @Test
  void workbooksLoadWithTheirHeadersAndAddColumns() throws IOException {
    addFiles("v1.xlsx");
    runLongshore("ingest", source, table).assertSuccess();
    addFiles("workbooks.zip");
    runLongshore("ingest", source, table).assertSuccess();

    assertThat(collectRows("id", "day", "zip", "at", "_rescued_data"))
        .containsExactlyInAnyOrder(
            "1|2024-01-01|null|null|null",
            "1|2024-02-29|00123|2024-03-10T02:30:15|null",
            "1|2024-02-29|00123|2024-03-10T02:30:15|null",
            "3000000000|1904-01-02|42|1999-12-31T00:00|null",
            "3000000000|1904-01-02|42|1999-12-31T00:00|null");
  }

  @ParameterizedTest
  @CsvSource({"late-text.xlsx, string", "late-time.xlsx, timestamp_ntz"})
  void lastRowOfWorkbookDecidesColumnType(String name, String expectedType) throws IOException {
    addFiles(name);
    runLongshore("ingest", source, table).assertSuccess();

    assertThat(collectRows("typeof(day)", "_rescued_data"))
        .hasSize(2101)
        .containsOnly(expectedType + "|null");
  }

  @Test
  void archivesLoadOnceInTheFormatOfTheirEntries() throws IOException {
    addFiles("macos.zip", "nested.zip");
    assertThat(runLongshore("ingest", source, table).err())
        .contains("several formats", "nested.zip!/README.txt", "archivePathFilter");

    for (int run = 0; run < 2; run++) {
      runLongshore("ingest", source, table, "-o", "archivePathFilter=*.json*").assertSuccess();
    }

    assertThat(collectRows("id")).containsExactlyInAnyOrder("1", "1", "2", "2", "3", "3", "4");
    runLongshore("verify", table).assertSuccess();
  }

  @Tag("long")
  @Test
  void largeWorkbookLoadsOnSmallHeap() throws IOException {
    runPython("cli/src/test/python/write_large_workbook.py", source);
    Map<String, String> environment =
        Map.of("LONGSHORE_JAVA_OPTS", "-Xmx512m", "LONGSHORE_CACHE", "off");
    Path launcher = CommandResult.ROOT.resolve("bin/longshore");

    try (ChildProcess ingest =
        new ChildProcess(samples, environment, launcher, "ingest", source, table)) {
      ingest.waitForExit().assertSuccess();
    }

    assertThat(collectRows("count(*)", "sum(id)", "count_if(text3 = lpad(id * 4 + 3, 100, 'x'))"))
        .containsExactly("500000|124999750000|500000");
  }
}
