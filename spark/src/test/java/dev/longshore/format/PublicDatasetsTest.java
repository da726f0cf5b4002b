package dev.longshore.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.format.schema.FieldMetadata;
import dev.longshore.spark.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The files of the npm package vega-datasets, read with no options and compared with Spark. */
@Tag("long")
class PublicDatasetsTest {
  private static final Path DATA =
      Path.of(System.getProperty("longshore.root"), ".tools/node/node_modules/vega-datasets/data");

  static List<String> listFiles() throws IOException {
    try (Stream<Path> files = Files.list(DATA)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.matches(".*\\.(csv|tsv|json)"))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("listFiles")
  void rowsMatchSparkAndNothingIsRescued(String name) throws IOException {
    String format = name.endsWith(".json") ? "json" : "csv";
    List<MemoryFile> file = List.of(MemoryFile.of(Files.readAllBytes(DATA.resolve(name))));
    TextReaderFixture reader = TextReaderFixture.of(format).inferTypes();
    StructType schema = reader.inferSchema(file);
    // Spark detects no date patterns. A value that did not match one would be rescued.
    List<String> columns =
        Stream.of(schema.fields())
            .filter(field -> !field.metadata().contains(FieldMetadata.DATE_FORMAT))
            .map(StructField::name)
            .toList();
    reader.selectColumns(
        Stream.concat(columns.stream(), Stream.of(TextReaderFixture.RESCUED))
            .toArray(String[]::new));

    List<Row> expected =
        TestSpark.getSession()
            .read()
            .format(format)
            .schema(schema)
            .options(Map.of("header", "true", "multiLine", "true", "escape", "\""))
            .option("sep", name.endsWith(".tsv") ? "\t" : ",")
            .load(DATA.resolve(name).toString())
            .selectExpr(columns.stream().map("`%s`"::formatted).toArray(String[]::new))
            .collectAsList();

    List<String> actual = reader.readRows(file);
    assertThat(actual).isNotEmpty().hasSameSizeAs(expected);
    for (int row = 0; row < actual.size(); row++) {
      assertThat(actual.get(row)).isEqualTo(TestRows.formatRow(expected.get(row)) + "|null");
    }
  }
}
