package dev.longshore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.cli.testing.ChildProcess;
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.cli.testing.TestTables;
import dev.longshore.core.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs {@code bin/longshore ingest} with its defaults on files that other programs wrote. */
class RealInputIT {
  private static final Path LONGSHORE = CommandResult.ROOT.resolve("bin/longshore");
  private static final Path CACHE = CommandResult.ROOT.resolve("cli/target/cache");
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir static Path inputDirectory;
  @TempDir Path directory;

  @BeforeAll
  static void writeInput() throws IOException {
    ChildProcess.runCommand(
            inputDirectory,
            ServerProcess.getToolPath("pydata/bin/python"),
            CommandResult.ROOT.resolve("cli/src/test/python/write_real_input.py"),
            ServerProcess.getToolPath("node/node_modules/vega-datasets/data"),
            inputDirectory)
        .assertSuccess();
  }

  @ParameterizedTest
  @CsvSource({"csv, delta", "json, iceberg", "avro, parquet", "parquet, delta"})
  void ingestLoadsExpectedRowsAndRerunAddsNone(String format, String sink) throws IOException {
    List<String> expectedRows =
        normalizeRows(Files.readAllLines(inputDirectory.resolve(format + ".expected")));

    assertThat(runIngest(format, sink, "").out())
        .startsWith("Loaded %,d rows from 1 file".formatted(expectedRows.size()));
    assertThat(runIngest(format, sink, "").out()).startsWith("No new files");

    List<String> rows =
        TestTables.readTable(sink, directory.resolve("table"))
            .drop("_source_file")
            .toJSON()
            .collectAsList();
    assertThat(normalizeRows(rows)).isEqualTo(expectedRows);
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "csv, iceberg", "csv, parquet", "json, delta", "json, parquet",
    "avro, delta", "avro, iceberg", "parquet, iceberg", "parquet, parquet"
  })
  void ingestLoadsEveryFormatIntoEverySink(String format, String sink) throws IOException {
    ingestLoadsExpectedRowsAndRerunAddsNone(format, sink);
  }

  @Test
  void ingestLoadsClassesFromTheAotCache() throws IOException {
    runIngest("csv", "parquet", "-Xlog:class+load:file=classes");

    assertThat(Files.readAllLines(directory.resolve("classes")))
        .filteredOn(line -> line.contains(" dev.longshore.table.load.Loader "))
        .singleElement()
        .asString()
        .endsWith("source: shared objects file");
  }

  @Test
  void aotCacheLeavesHotCodeToTheOptimizingCompiler() throws IOException {
    Path source = inputDirectory.resolve("large");
    TestTables.writeFile(source.resolve("1.csv"), "id,name\n" + "12345,kettle\n".repeat(5_000_000));

    runIngest(
        "large",
        "parquet",
        "-XX:TieredStopAtLevel=4 -Xlog:jit+compilation=debug:file=compilations");

    assertThat(Files.readAllLines(directory.resolve("compilations")))
        .anyMatch(line -> line.matches(".* 4 +dev\\.longshore\\.format\\.csv\\..*"));
  }

  @Test
  void incompatibleAotCacheIsIgnoredWithoutAWarning() throws IOException {
    assertThat(runIngest("csv", "parquet", "-XX:-UseCompressedOops").out()).startsWith("Loaded ");
  }

  private CommandResult runIngest(String format, String sink, String jvmFlags) throws IOException {
    Map<String, String> environment =
        Map.of(
            "LONGSHORE_CACHE",
            CACHE.toString(),
            "LONGSHORE_JAVA_OPTS",
            "-Xmx1g -XX:TieredStopAtLevel=1 " + jvmFlags);
    Path source = inputDirectory.resolve(format);
    try (ChildProcess ingest =
        new ChildProcess(
            directory, environment, LONGSHORE, "ingest", source, "table", "--sink", sink)) {
      CommandResult result = ingest.waitForExit().assertSuccess();
      assertThat(result.out() + result.err()).doesNotContain("WARNING", "warning", "[aot", "[cds");
      return result;
    }
  }

  /** Sorts rows and columns, drops nulls, and writes equal numbers identically. */
  private static List<String> normalizeRows(List<String> jsonRows) throws IOException {
    List<String> rows = new ArrayList<>();
    for (String jsonRow : jsonRows) {
      Map<String, Object> row = new TreeMap<>();
      for (Map.Entry<String, JsonNode> column : JSON.readTree(jsonRow).properties()) {
        JsonNode value = column.getValue();
        if (!value.isNull()) {
          row.put(column.getKey(), value.isNumber() ? value.asDouble() : value);
        }
      }
      rows.add(row.toString());
    }
    return rows.stream().sorted().toList();
  }
}
