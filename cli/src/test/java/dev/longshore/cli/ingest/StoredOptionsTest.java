package dev.longshore.cli.ingest;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static dev.longshore.cli.testing.TestTables.collectRows;
import static dev.longshore.cli.testing.TestTables.readTable;
import static dev.longshore.cli.testing.TestTables.writeFile;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.cli.testing.TestTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredOptionsTest {
  @TempDir Path directory;
  private Path source;
  private Path table;

  @BeforeEach
  void resolvePaths() {
    source = directory.resolve("in");
    table = directory.resolve("table");
  }

  private CommandResult runIngest(String... arguments) {
    return runLongshore(
        Stream.concat(Stream.of("ingest", source, table, "--sink=parquet"), Stream.of(arguments))
            .toArray());
  }

  @Test
  void reportsChangedAndUnsetOptionsOnce() throws IOException {
    writeFile(source.resolve("1.csv"), "id;name\n1;none\n");
    assertThat(runIngest("-o", "sep=;", "-o", "nullValue=none").assertSuccess().err()).isEmpty();
    assertThat(runIngest("--dry-run").assertSuccess().out()).contains("Option: nullValue=none");

    writeFile(source.resolve("2.csv"), "id|name\n2|none\n");
    CommandResult changed = runIngest("-o", "DELIMITER=|", "--unset", "nullvalue", "--json");
    assertThat(changed.assertSuccess().err().lines())
        .containsExactly(
            "Option nullValue changed from 'none' to its default.",
            "Option sep changed from ';' to '|'.");
    assertThat(changed.parseJson().at("/changedOptions/1"))
        .hasToString("{\"option\":\"sep\",\"oldValue\":\";\",\"newValue\":\"|\"}");

    writeFile(source.resolve("3.csv"), "id|name\n3|none\n");
    assertThat(runIngest("--unset", "nullValue").assertSuccess().err()).isEmpty();
    assertThat(collectRows(readTable("parquet", table), "id", "name"))
        .containsExactlyInAnyOrder("1|null", "2|none", "3|none");
  }

  @Test
  void storesNoSecretAndReportsItsAbsence() throws IOException {
    TestTables.writeJsonRecord(source.resolve("1.json"), 10);
    runIngest("-o", "cloudFiles.clientSecret=dummy-value", "-o", "fs.custom.setting=dummy-value")
        .assertSuccess();

    assertThat(TestTables.readAllFiles(table).values())
        .noneMatch(hex -> hex.contains(HexFormat.of().formatHex("dummy-value".getBytes(UTF_8))));
    assertThat(runIngest().assertSuccess().err())
        .contains("never stored", "cloudFiles.clientSecret, fs.custom.setting")
        .doesNotContain("dummy-value");
  }

  @Test
  void rejectsInvalidUnsetAndDoesNotStoreRejectedOptions() throws IOException {
    TestTables.writeJsonRecord(source.resolve("1.json"), 10);
    runIngest("--schema", "id INT").assertSuccess();

    runIngest("--unset", "shema").assertError(ExitCode.USAGE, "stored options are: schema");
    runIngest("--unset", "sep", "-o", "delimiter=;").assertError(ExitCode.USAGE, "set and unset");
    runIngest("--schema", "id INTT").assertExitCode(ExitCode.FAILED);
    assertThat(runIngest("--dry-run").assertSuccess().out()).containsPattern("id +int\n");
    assertThat(runIngest("--dry-run", "--unset", "schema").assertSuccess().out())
        .containsPattern("id +bigint\n");
  }

  @Test
  void movedTableWithoutOptionsFileUsesOptionsOfLastRun() throws IOException {
    writeFile(source.resolve("1.csv"), "1,nail\n");
    runIngest("-o", "header=false").assertSuccess();
    Path oldTable = table;
    table = Files.move(oldTable, directory.resolve("moved"));
    Path optionsFile = table.resolve("_checkpoint/ingest-options.json");
    Files.writeString(optionsFile, "{}");
    runIngest().assertError(ExitCode.FAILED, "ingest-options.json is corrupt");
    Files.delete(optionsFile);

    writeFile(source.resolve("2.csv"), "3,screw\n");
    assertThat(runIngest().assertSuccess().out()).startsWith("Loaded 1 row");
    assertThat(oldTable).doesNotExist();
  }
}
