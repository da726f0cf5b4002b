package dev.longshore.cli.ingest;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static dev.longshore.cli.testing.TestTables.collectRows;
import static dev.longshore.cli.testing.TestTables.writeFile;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.testing.CrashingFileSystem;
import dev.longshore.cli.testing.TestTables;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import dev.longshore.table.commit.Table;
import dev.longshore.table.commit.TableFormat;
import dev.longshore.table.commit.registry.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Ends a load at each of its writes to the table's directory, twice, and then completes it. */
class CrashAtEachWriteTest {
  @TempDir Path root;

  @Test
  void deltaReplacementSurvives() throws IOException {
    survivesEachCrash(TableFormat.DELTA);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(names = {"ICEBERG", "PARQUET"})
  void survivesEachCrash(TableFormat sink) throws IOException {
    int writeCount = 0;
    while (runScenario(sink, writeCount)) {
      writeCount++;
    }
    assertThat(writeCount).isGreaterThan(15);
  }

  /** Returns whether the load needed more than {@code writeCount} writes. */
  private boolean runScenario(TableFormat sink, int writeCount) throws IOException {
    Path source = root.resolve(writeCount + "/in");
    Path table = root.resolve(writeCount + "/table");
    boolean replaces = sink != TableFormat.PARQUET;
    Object[] command = {
      "ingest",
      source,
      "crash://" + table,
      CrashingFileSystem.SETTING,
      "-ocloudFiles.settleTime=0 seconds",
      "--sink",
      sink,
      "--on-change",
      replaces ? "replace" : "append"
    };
    writeFile(source.resolve("1.csv"), "id\n1\n");
    writeFile(source.resolve("2.csv"), "id\n2\n");
    runLongshore(command).assertSuccess();
    Set<String> expectedFiles = new HashSet<>(listLiveFiles(sink, table));
    writeFile(source.resolve("1.csv"), "id,more\n10,x\n");

    boolean hasCrashed = false;
    for (int run = 0; run < 2; run++) {
      CrashingFileSystem.allowWrites(writeCount);
      runLongshore(command);
      hasCrashed |= CrashingFileSystem.allowWrites(Long.MAX_VALUE);
    }
    runLongshore(command).assertSuccess();

    List<String> liveFiles = listLiveFiles(sink, table);
    assertThat(
            collectRows(
                TestTables.getSparkSession()
                    .read()
                    .schema("id INT")
                    .parquet(liveFiles.toArray(String[]::new)),
                "id"))
        .as("rows after %d writes", writeCount)
        .containsExactlyInAnyOrderElementsOf(
            replaces ? List.of("10", "2") : List.of("1", "10", "2"));
    expectedFiles.addAll(liveFiles);
    assertThat(
            TestTables.readAllFiles(table).keySet().stream()
                .map(Path::toString)
                .filter(file -> file.endsWith(".parquet")))
        .as("data files after %d writes", writeCount)
        .containsExactlyInAnyOrderElementsOf(expectedFiles);
    return hasCrashed;
  }

  private static List<String> listLiveFiles(TableFormat sink, Path directory) throws IOException {
    Configuration hadoop = new Configuration();
    hadoop.set("fs.crash.impl", CrashingFileSystem.class.getName());
    FileStoreFactory stores = new HadoopFileStoreFactory(hadoop, Options.NONE);
    try (Table table =
        Tables.openTable(sink, stores.resolveLocation("crash://" + directory + "/"), stores)) {
      return table.readSnapshot().orElseThrow().listFiles().stream()
          .map(file -> "/" + file.location().key())
          .toList();
    }
  }
}
