package dev.longshore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.CheckpointFixture;
import dev.longshore.cli.testing.ChildProcess;
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.cli.testing.TestTables;
import dev.longshore.core.ledger.FileEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Signals, terminals and JVM selection, which need {@code bin/longshore} as a child process. */
class LauncherIT {
  private static final Path LONGSHORE = CommandResult.ROOT.resolve("bin/longshore");
  private static final Path VEGA =
      CommandResult.ROOT.resolve(".tools/node/node_modules/vega-datasets/data");
  private static final Path JDK_17 = CommandResult.ROOT.resolve(".tools/jdk-17/lib/jvm");

  @TempDir Path directory;

  @Tag("long")
  @Test
  void killInMidRunThenRerunLeavesEachRowOnce() throws IOException {
    Path source = directory.resolve("flights");
    Path table = directory.resolve("table");
    List<String> expected = new ArrayList<>();
    for (String name : List.of("flights-2k.json", "flights-5k.json", "flights-10k.json")) {
      expected.addAll(copyFlights(name, source));
    }
    try (ChildProcess killed =
        new ChildProcess(
            directory,
            Map.of(),
            LONGSHORE,
            "ingest",
            source,
            table,
            "-o",
            "cloudFiles.maxFilesPerTrigger=1")) {
      killed.waitUntil(() -> Files.exists(table.resolve("_delta_log/00000000000000000000.json")));
      killed.process.destroyForcibly();
      killed.waitForExit().assertExitCode(128 + 9);
    }

    CommandResult rerun =
        ChildProcess.runCommand(directory, LONGSHORE, "ingest", source, table).assertSuccess();

    assertThat(rerun.out()).startsWith("Loaded ").hasLineCount(1);
    assertThat(rerun.err()).isEmpty();
    assertThat(CommandResult.runLongshore("ingest", source, table).assertSuccess().out())
        .startsWith("No new files");
    expected.addAll(copyFlights("flights-20k.json", source));
    assertThat(CommandResult.runLongshore("ingest", source, table).assertSuccess().out())
        .startsWith("Loaded 20,000 rows from 1 file");
    assertThat(
            TestTables.collectRows(
                    TestTables.readTable("delta", table),
                    "origin",
                    "destination",
                    "delay",
                    "distance")
                .stream()
                .sorted()
                .toList())
        .isEqualTo(expected.stream().sorted().toList());
  }

  @Test
  void terminalShowsProgressBarAndVerboseLogOmitsSecrets() throws IOException {
    String command =
        "'%s' ingest '%s/samples/orders' table --sink parquet --verbose @secrets"
            .formatted(LONGSHORE, CommandResult.ROOT);
    Files.writeString(
        directory.resolve("secrets"),
        "-o cloudFiles.awsAccessKey=dummy-key -o cloudFiles.awsSecretKey=hush-hush");
    CommandResult run =
        ChildProcess.runCommand(directory, "script", "-qec", command, "/dev/null").assertSuccess();
    assertThat(run.out())
        .contains(" INFO ")
        .containsSubsequence("Loading 100%", "3/3", "Loaded 10 rows")
        .doesNotContain("hush-hush");
  }

  private static List<String> copyFlights(String name, Path source) throws IOException {
    List<String> rows = new ArrayList<>();
    for (JsonNode flight :
        new ObjectMapper()
            .readTree(
                TestTables.writeFile(source.resolve(name), Files.readAllBytes(VEGA.resolve(name)))
                    .toFile())) {
      rows.add(
          Stream.of("origin", "destination", "delay", "distance")
              .map(field -> flight.get(field).asText())
              .collect(Collectors.joining("|")));
    }
    return rows;
  }

  @Test
  void watchWaitsForFilesOpensNoPortAndStopsCleanlyOnCtrlC() throws IOException {
    Path table = directory.resolve("table");
    Map<String, String> cron = Map.of("LC_ALL", "C");
    // A JVM that was started in the background ignores SIGINT, and its children inherit that.
    try (ChildProcess watch =
        new ChildProcess(
            directory,
            cron,
            "env",
            "--default-signal=INT",
            LONGSHORE,
            "ingest",
            "in",
            "table",
            "--watch",
            "--sink",
            "iceberg")) {
      TestTables.writeJsonRecord(directory.resolve("in/é.json"), 10);
      watch.waitUntil(() -> Files.exists(table.resolve("_checkpoint/commits/0")));
      TestTables.writeFile(directory.resolve("in/wider.json"), "{\"id\": 11, \"more\": true}");
      watch.waitUntil(() -> CommandResult.runLongshore("verify", table).exitCode() == ExitCode.OK);
      assertThat(listListeningAddresses(watch.process.pid())).isEmpty();

      ChildProcess.runCommand(directory, "bash", "-c", "kill -INT " + watch.process.pid())
          .assertSuccess();

      CommandResult run = watch.waitForExit().assertExitCode(128 + 2);
      assertThat(run.out())
          .startsWith("Stopped. Loaded ")
          .contains("from 2 files", "New columns: more.");
      assertThat(run.err().lines().filter(line -> !line.startsWith("Preparing"))).isEmpty();
    }
    assertThat(
            CommandResult.runLongshore("status", table, "--json").parseJson().get("state").asText())
        .isEqualTo("stopped");
    TestTables.assertIds("iceberg", table, 10, 11);
  }

  /** Returns addresses in the hexadecimal form of /proc, where 127.0.0.1 ends with 0100007F. */
  private static List<String> listListeningAddresses(long pid) throws IOException {
    Path process = Path.of("/proc/" + pid);
    Set<String> open = new HashSet<>();
    try (Stream<Path> descriptors = Files.list(process.resolve("fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          open.add(Files.readSymbolicLink(descriptor).toString());
        } catch (NoSuchFileException closedMeanwhile) {
          continue;
        }
      }
    }
    List<String> sockets = new ArrayList<>();
    for (Path list :
        Stream.of("net/tcp", "net/tcp6").map(process::resolve).filter(Files::exists).toList()) {
      sockets.addAll(Files.readAllLines(list));
    }
    return sockets.stream()
        .map(line -> line.strip().split(" +"))
        .filter(fields -> fields[3].equals("0A") && open.contains("socket:[" + fields[9] + "]"))
        .map(fields -> fields[1].split(":")[0])
        .toList();
  }

  @Test
  void verifyLoadsNoSparkAndShowsProgressBarOnlyOnATerminal() throws IOException {
    CheckpointFixture stream = new CheckpointFixture(directory);
    stream.addFile("a.json", FileEntry.IngestionState.INGESTED, Instant.now());
    stream.writeCheckpoint();
    try (ChildProcess piped =
        new ChildProcess(
            directory,
            Map.of("LONGSHORE_JAVA_OPTS", "-Xmx1g -Xlog:class+load:file=classes"),
            LONGSHORE,
            "verify",
            "checkpoint")) {
      assertThat(piped.waitForExit().assertSuccess().err()).isEmpty();
    }
    assertThat(Files.readAllLines(directory.resolve("classes")))
        .anyMatch(line -> line.contains("VerifyCommand"))
        .noneMatch(line ->
            line.contains("org.apache.spark.SparkContext") || line.contains("scala.Predef"));

    CommandResult onTerminal =
        ChildProcess.runCommand(
                directory, "script", "-qec", "'" + LONGSHORE + "' verify checkpoint", "/dev/null")
            .assertSuccess();

    assertThat(onTerminal.out()).containsSubsequence("Verifying 100%", "\r", "Complete: 1 file");
  }

  @Test
  void sigintDuringAotTrainingExitsAndLeavesNoCacheFile() throws IOException {
    Path java =
        TestTables.writeFile(
            directory.resolve("jdk/bin/java"),
            """
            #!/bin/sh
            [ "$1" = -fullversion ] && exec echo 'openjdk full version "25"'
            kill -INT $PPID
            exit 130
            """);
    assertThat(java.toFile().setExecutable(true)).isTrue();
    Map<String, String> environment =
        Map.of("JAVA_HOME", directory + "/jdk", "LONGSHORE_CACHE", directory + "/cache");

    try (ChildProcess first =
        new ChildProcess(
            directory,
            environment,
            "env",
            "--default-signal=INT",
            LONGSHORE,
            "ingest",
            "in",
            "table")) {
      first.waitForExit().assertExitCode(128 + 2);
    }

    assertThat(directory.resolve("cache")).isEmptyDirectory();
  }

  @Test
  void olderJdkIsRejectedWithTheRequiredVersion() throws IOException {
    try (ChildProcess child =
        new ChildProcess(directory, Map.of("JAVA_HOME", JDK_17.toString()), LONGSHORE, "--help")) {
      assertThat(child.waitForExit().assertExitCode(3).err())
          .contains("JDK 25 or later is required", "is version 17", "JAVA_HOME")
          .hasLineCount(1);
    }
  }
}
