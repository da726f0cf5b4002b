package dev.longshore.cli.ingest;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.testing.CommandResult;
import dev.longshore.cli.testing.TestTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares ingested public data sets with the output of Spark's readers. */
class RealFilesTest {
  private static final Path VEGA =
      CommandResult.ROOT.resolve(".tools/node/node_modules/vega-datasets/data");

  @TempDir Path table;

  @ParameterizedTest
  @ValueSource(strings = {"birdstrikes.csv", "movies.json"})
  void filesWithSpacesInTheirColumnsLoadIntoDelta(String name) {
    assertMatchesSparkReader(name, "delta");
  }

  static Stream<String> listDataFiles() throws IOException {
    try (Stream<Path> files = Files.list(VEGA)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.matches(".*\\.(csv|tsv|json)"))
          .sorted()
          .toList()
          .stream();
    }
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("listDataFiles")
  void everyFileMatchesSparkReader(String name) {
    assertMatchesSparkReader(name, "parquet");
  }

  private void assertMatchesSparkReader(String name, String sink) {
    runLongshore("ingest", VEGA.resolve(name), table, "--sink", sink).assertSuccess();
    Dataset<Row> loaded = TestTables.readTable(sink, table);
    assertThat(loaded.where("_rescued_data IS NOT NULL").count()).isZero();
    Dataset<Row> actual = loaded.drop("_rescued_data", "_source_file");
    Dataset<Row> expected =
        TestTables.getSparkSession()
            .read()
            .format(name.endsWith(".json") ? "json" : "csv")
            .schema(actual.schema())
            .options(
                Map.of(
                    "header",
                    "true",
                    "multiLine",
                    "true",
                    "escape",
                    "\"",
                    "sep",
                    name.endsWith(".tsv") ? "\t" : ",",
                    "mode",
                    "FAILFAST"))
            .load(VEGA.resolve(name).toString());
    assertThat(collectSortedRows(actual)).isNotEmpty().isEqualTo(collectSortedRows(expected));
  }

  private static List<String> collectSortedRows(Dataset<Row> rows) {
    return rows.toJSON().collectAsList().stream().sorted().toList();
  }
}
