package dev.longshore.cli;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static dev.longshore.cli.testing.TestTables.collectRows;
import static dev.longshore.cli.testing.TestTables.readTable;
import static dev.longshore.cli.testing.TestTables.writeFile;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.ChildProcess;
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.table.commit.TableFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Kills {@code bin/longshore} at seeded times while it loads, evolves, quarantines and replaces.
 */
class KillLoaderIT {
  private static final int KILL_COUNT = Boolean.getBoolean("longshore.long") ? 30 : 3;
  private static final int ROWS_PER_FILE = 500;

  @TempDir Path directory;
  private Path source;
  private Path table;

  @BeforeEach
  void resolvePaths() {
    source = directory.resolve("in");
    table = directory.resolve("table");
  }

  @Test
  void deltaTableSurvivesKills() throws Exception {
    eachRowIsLoadedOnceAndNoOrphanRemains(TableFormat.DELTA);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(names = {"ICEBERG", "PARQUET"})
  void eachRowIsLoadedOnceAndNoOrphanRemains(TableFormat sink) throws Exception {
    Random random = new Random(sink.ordinal());
    boolean replaces = sink != TableFormat.PARQUET;
    Object[] command = {
      CommandResult.ROOT.resolve("bin/longshore"),
      "ingest",
      source,
      table,
      "--sink",
      sink,
      "--quarantine",
      directory.resolve("bad"),
      "--on-change",
      replaces ? "replace" : "ignore",
      "-ocloudFiles.maxFilesPerTrigger=2",
      "--watch"
    };
    Map<String, List<String>> rowsByFile = new TreeMap<>();
    for (int round = 0; round < KILL_COUNT; round++) {
      for (int index = 0; index < 5; index++) {
        String name =
            replaces && round > 0 && index == 0
                ? "r" + random.nextInt(round) + "-1.csv"
                : "r" + round + "-" + index + ".csv";
        rowsByFile.put(name, writeRows(name, round, index));
      }
      writeFile(source.resolve("r" + round + "-bad.csv"), "<html><body>503</body></html>\n");
      Set<String> before = listTableFiles();
      try (ChildProcess load = new ChildProcess(directory, Map.of(), command)) {
        load.waitUntil(() ->
            listTableFiles().stream()
                .anyMatch(file -> file.contains("/offsets/") && !before.contains(file)));
        Thread.sleep(random.nextInt(400));
      }
    }

    assertThat(runLongshore("ingest", source, table).exitCode())
        .isIn(ExitCode.OK, ExitCode.CHECK_FAILED);

    Dataset<Row> rows = readTable(sink.toString(), table);
    assertThat(collectRows(rows, "id").stream().sorted().toList())
        .isEqualTo(rowsByFile.values().stream().flatMap(List::stream).sorted().toList());
    assertThat(table.resolve("_checkpoint/attempts")).isEmptyDirectory();
    if (!replaces) {
      assertThat(listTableFiles())
          .filteredOn(file -> file.endsWith(".parquet"))
          .hasSize(rows.inputFiles().length);
    }
  }

  private List<String> writeRows(String name, int round, int index) throws IOException {
    List<String> ids =
        IntStream.range(0, ROWS_PER_FILE + round)
            .mapToObj(row -> "x" + round + "-" + index + "-" + row)
            .toList();
    writeFile(
        source.resolve(name),
        ids.stream().collect(Collectors.joining(",1\n", "id,column" + round + "\n", ",1\n")));
    return ids;
  }

  private Set<String> listTableFiles() throws IOException {
    try (Stream<Path> files = Files.exists(table) ? Files.walk(table) : Stream.empty()) {
      return files.map(Path::toString).collect(Collectors.toSet());
    } catch (UncheckedIOException deletedMeanwhile) {
      return listTableFiles();
    }
  }
}
