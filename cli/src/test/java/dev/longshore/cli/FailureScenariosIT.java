package dev.longshore.cli;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static dev.longshore.cli.testing.TestTables.assertIds;
import static dev.longshore.cli.testing.TestTables.collectRows;
import static dev.longshore.cli.testing.TestTables.readTable;
import static dev.longshore.cli.testing.TestTables.writeFile;
import static dev.longshore.cli.testing.TestTables.writeJsonRecord;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.CheckpointFixture;
import dev.longshore.cli.testing.ChildProcess;
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.cli.testing.TestTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Operator errors and failures that could lose or repeat rows. The commands under test run through
 * {@code bin/longshore}; setup runs in this JVM, which saves a Spark start each.
 */
class FailureScenariosIT {
  @TempDir Path directory;
  private Path source;
  private Path table;

  @BeforeEach
  void resolvePaths() {
    source = directory.resolve("in");
    table = directory.resolve("table");
  }

  private CommandResult runLauncher(Object... arguments) throws IOException {
    Object[] command =
        Stream.concat(Stream.of(CommandResult.ROOT.resolve("bin/longshore")), Stream.of(arguments))
            .toArray();
    String javaOptions = "-Xmx1g -XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + directory;
    try (ChildProcess process =
        new ChildProcess(directory, Map.of("LONGSHORE_JAVA_OPTS", javaOptions), command)) {
      return process.waitForExit();
    }
  }

  @Test
  void laterRunUsesStoredHeaderLocaleAndDateFormat() throws IOException {
    writeFile(source.resolve("1.csv"), "1;nail;1.234,5;25/03/2026\n");
    runLongshore(
            "ingest",
            source,
            table,
            "--sink=parquet",
            "-oheader=false",
            "-osep=;",
            "-olocale=de-DE",
            "-odateFormat=dd/MM/yyyy")
        .assertSuccess();
    writeFile(source.resolve("2.csv"), "3;screw;2.500;03/04/2026\n");

    assertThat(runLauncher("ingest", source, table).assertSuccess().err()).isEmpty();

    assertThat(collectRows(readTable("parquet", table), "_c0", "_c1", "double(_c2)", "string(_c3)"))
        .containsExactlyInAnyOrder("1|nail|1234.5|2026-03-25", "3|screw|2500.0|2026-04-03");
  }

  @Test
  void mistypedSourceFailsIngestAndStatusOfWaitingStream() throws Exception {
    runLauncher("ingest", source, table, "--format=json", "--schema=id INT")
        .assertError(ExitCode.FAILED, "There are no files in " + source);

    Path checkpoint = directory.resolve("checkpoint");
    StreamingQuery query =
        TestTables.getSparkSession()
            .readStream()
            .format("cloudFiles")
            .option("cloudFiles.format", "json")
            .schema("id INT")
            .load(source.toString())
            .writeStream()
            .format("noop")
            .option("checkpointLocation", checkpoint.toString())
            .start();
    try {
      query.processAllAvailable();
      assertThat(
              runLauncher("status", checkpoint, "--max-lag=1h")
                  .assertExitCode(ExitCode.CHECK_FAILED)
                  .out())
          .startsWith("Failing: the source does not exist.");
      Files.createDirectory(source);
      await()
          .atMost(Duration.ofMinutes(3))
          .until(() -> runLongshore("status", checkpoint).exitCode() == ExitCode.OK);
    } finally {
      query.stop();
    }
  }

  @Test
  void statusNamesFailingFileAndRetryNeedsNoForce() throws IOException {
    writeJsonRecord(source.resolve("good.json"), 10);
    Path file = writeJsonRecord(directory.resolve("bad.json"), 11);
    ChildProcess.runCommand(directory, "gzip", "--no-name", file).assertSuccess();
    byte[] compressed = Files.readAllBytes(directory.resolve("bad.json.gz"));
    Path truncated = writeFile(source.resolve("bad.json.gz"), Arrays.copyOf(compressed, 12));
    runLongshore("ingest", source, table, "--sink=parquet", "--schema=id INT")
        .assertExitCode(ExitCode.FAILED);

    assertThat(runLauncher("status", table).assertExitCode(ExitCode.CHECK_FAILED).out())
        .startsWith("Failing: the last run failed with CF_FILE_CORRUPT.")
        .containsPattern("Failed file +" + truncated)
        .containsPattern("Problem files +1\n");

    runLongshore("ingest", source, table, "-oignoreCorruptFiles=true").assertSuccess();
    assertThat(runLongshore("status", table).assertSuccess().out())
        .startsWith("Warning: 1 file skipped.");
    writeFile(truncated, compressed);
    runLauncher("retry", table, "bad.json.gz").assertSuccess();
    runLongshore("ingest", source, table).assertSuccess();

    assertIds("parquet", table, 10, 11);
    assertThat(runLongshore("status", table).assertSuccess().out()).startsWith("Healthy.");
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "iceberg, DELETE",
    "delta, MOVE",
    "delta, DELETE",
    "parquet, MOVE",
    "parquet, DELETE"
  })
  void restoredCheckpointIsRecoveredForOtherSinksAndModes(String sink, String cleanMode)
      throws IOException {
    restoredCheckpointStopsStreamAndIsRecovered(sink, cleanMode);
  }

  @ParameterizedTest
  @CsvSource({"iceberg, MOVE"})
  void restoredCheckpointStopsStreamAndIsRecovered(String sink, String cleanMode)
      throws IOException {
    Path checkpoint = table.resolve("_checkpoint");
    Path backup = directory.resolve("backup");
    writeJsonRecord(source.resolve("1.json"), 10);
    runLongshore(
            "ingest",
            source,
            table,
            "--sink",
            sink,
            "-ocloudFiles.settleTime=0 seconds",
            "-ocloudFiles.cleanSource=" + cleanMode,
            "-ocloudFiles.cleanSource.retentionDuration="
                + (cleanMode.equals("MOVE") ? "0 seconds" : "8 days"),
            "-ocloudFiles.cleanSource.moveDestination=" + directory.resolve("done"),
            "-ocloudFiles.cleanSource.waitForCompletion=true")
        .assertSuccess();
    ChildProcess.runCommand(directory, "cp", "-a", checkpoint, backup).assertSuccess();
    Path removedFile = writeJsonRecord(source.resolve("2.json"), 11);
    runLongshore("ingest", source, table).assertSuccess();
    CheckpointFixture.backdateCommits(
        checkpoint,
        directory.resolve("index"),
        CheckpointFixture.subtractFromNow(Duration.ofDays(9)));
    // Under DELETE, this file is both in the table and in the source.
    writeJsonRecord(source.resolve("3.json"), 12);
    runLongshore("ingest", source, table).assertSuccess();
    assertThat(removedFile).doesNotExist();
    Files.move(checkpoint, directory.resolve("lost"));
    Files.move(backup, checkpoint);
    Path newFile = writeJsonRecord(source.resolve("4.json"), 13);

    runLauncher("ingest", source, table)
        .assertError(ExitCode.FAILED, "CF_SINK_AHEAD_OF_CHECKPOINT", "longshore recover");
    assertThat(newFile).exists();
    assertThat(runLongshore("verify", table).assertExitCode(ExitCode.CHECK_FAILED).out())
        .contains("not-ingested  " + newFile, "Not complete");

    Files.move(checkpoint, backup);
    runLauncher("recover", source, table, "--from", backup, "--force").assertSuccess();
    runLongshore("ingest", source, table).assertSuccess();

    assertIds(sink, table, 10, 11, 12, 13);
    runLongshore("verify", table).assertSuccess();
  }
}
