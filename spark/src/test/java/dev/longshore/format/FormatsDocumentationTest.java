package dev.longshore.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.store.Location;
import dev.longshore.spark.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the examples of {@code docs/formats.md}: options, a file, and the table that it returns. */
class FormatsDocumentationTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("(?:```python\n([^`]*)```\n\n)?```(json|csv)\n([^`]*)```\n\n((?:\\|.*\n)+)");
  private static final Pattern OPTION = Pattern.compile("\\.option\\(\"(.*)\", \"(.*)\"\\)");

  static Stream<MatchResult> findExamples() throws IOException {
    Path page = Path.of(System.getProperty("longshore.root"), "docs", "formats.md");
    return EXAMPLE.matcher(Files.readString(page)).results();
  }

  @ParameterizedTest(name = "example {index}")
  @MethodSource("findExamples")
  void exampleReturnsTheDocumentedRows(MatchResult example, @TempDir Path directory)
      throws StreamingQueryException {
    Path file = TestFiles.writeFile(directory.resolve("in/data"), example.group(3).getBytes(UTF_8));
    DataStreamReader reader =
        TestSpark.newStreamReader(example.group(2))
            .option("cloudFiles.schemaLocation", directory.resolve("schema").toString());
    OPTION
        .matcher(Objects.toString(example.group(1), ""))
        .results()
        .forEach(option -> reader.option(option.group(1), option.group(2)));
    List<String> table =
        example
            .group(4)
            .replace("`", "")
            .replace("…", Location.of(file).toString())
            .lines()
            .map(line -> line.substring(2, line.length() - 2).replace(" | ", "|"))
            .toList();

    Dataset<Row> stream = reader.load(file.getParent().toString());

    assertThat(String.join("|", stream.columns())).isEqualTo(table.get(0));
    TestRows.assertRows(
        TestSpark.runAvailableNow(stream, directory.resolve("checkpoint")),
        table.stream().skip(2).toArray(String[]::new));
  }
}
