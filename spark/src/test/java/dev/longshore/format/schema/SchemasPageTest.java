package dev.longshore.format.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.spark.SchemaRestarts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the examples in {@code docs/schemas.md}. */
class SchemasPageTest {
  private static final Pattern CODE = Pattern.compile("(`+) ?(.+?) ?\\1(?!`)");

  private static List<String> extractCodeSpans(String cell) {
    return CODE.matcher(cell).results().map(match -> match.group(2)).toList();
  }

  /** The cells of each row of a section's table. */
  private static Stream<List<String>> readTable(String heading) throws IOException {
    return Files.readAllLines(Path.of(System.getProperty("longshore.root"), "docs/schemas.md"))
        .stream()
        .dropWhile(line -> !line.equals("## " + heading))
        .dropWhile(line -> !line.startsWith("|---"))
        .skip(1)
        .takeWhile(line -> line.startsWith("|"))
        .map(line -> List.of(line.substring(1).split("\\|")));
  }

  static Stream<List<String>> listExamples() throws IOException {
    return readTable("Examples");
  }

  static Stream<String> listHints() throws IOException {
    return readTable("Hints").flatMap(cells -> extractCodeSpans(cells.get(0)).stream());
  }

  @ParameterizedTest
  @MethodSource("listExamples")
  void exampleProducesDocumentedRow(List<String> cells, @TempDir Path root) throws Exception {
    StreamSchemaFixture source =
        new StreamSchemaFixture(extractCodeSpans(cells.get(0)).get(0), root);
    extractCodeSpans(cells.get(1)).stream()
        .map(option -> option.split("=", 2))
        .forEach(option -> source.option(option[0], option[1]));
    source
        .addFile(extractCodeSpans(cells.get(2)).get(0).split(" / "))
        .storeInferredSchema()
        .addFile(extractCodeSpans(cells.get(3)).get(0).split(" / "));

    for (int restarts = Integer.parseInt(cells.get(4).strip()); restarts > 0; restarts--) {
      assertThat(source.runExpectingFailure()).matches(SchemaRestarts::isCuredByRestart);
    }

    Stream<String> values =
        Stream.of(source.loadStream().columns()).map("'%1$s: ' || `%1$s`"::formatted);
    assertThat(source.runStream(values.collect(Collectors.joining(", ", "concat_ws('; ', ", ")"))))
        .containsExactly(String.join("; ", extractCodeSpans(cells.get(5))));
  }

  @ParameterizedTest
  @MethodSource("listHints")
  void hintChangesTheSchema(String hint) {
    StructType schema =
        StructType.fromDDL(
            "qty STRING, buyer STRUCT<born:STRING>, xs ARRAY<STRING>, m MAP<STRING,STRUCT<price:INT>>");
    assertThat(
            FieldMetadata.removeAll(
                new SchemaHints(hint, CaseSensitivity.INSENSITIVE).applyHints(schema)))
        .isNotEqualTo(schema);
  }
}
