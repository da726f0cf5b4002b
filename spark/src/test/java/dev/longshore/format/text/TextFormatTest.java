package dev.longshore.format.text;

import static dev.longshore.format.TestRows.assertRows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.store.LocalStore;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.TestFiles;
import dev.longshore.format.schema.SchemaFixture;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.spark.TestSpark;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextFormatTest {
  private SchemaFixture source;

  @BeforeEach
  void createSource(@TempDir Path root) {
    source = TestSpark.newSourceDirectory(new TextFormat(), root);
  }

  private static List<String> getSortedValues(List<Row> rows) {
    return rows.stream().map(row -> row.getString(0)).sorted().toList();
  }

  @ParameterizedTest
  @CsvSource({"unused, ''", "lineSep, ;", "lineSep, ;;", "wholeText, true"})
  void rowsMatchSparkWithAndWithoutSplits(String option, String value) throws IOException {
    String[] fragments = {"a", "é€", " ", "\n", "\r", "\r\n", ";", "x".repeat(700)};
    String text =
        new Random(7)
            .ints(9000, 0, fragments.length)
            .mapToObj(i -> fragments[i])
            .collect(Collectors.joining());
    Path file = TestFiles.writeFile(source.getPath("f"), text.getBytes(UTF_8));
    List<String> expected =
        getSortedValues(
            TestSpark.getSession()
                .read()
                .option(option, value)
                .text(file.toString())
                .collectAsList());

    assertThat(getSortedValues(source.option(option, value).readRows("f"))).isEqualTo(expected);
    assertThat(source.selectRows("", "f")).hasSameSizeAs(expected);
    boolean splits =
        source
            .createDecoderFactory(StructTypes.EMPTY, List.of())
            .canSplit(LocalStore.INSTANCE, source.getFileInfo("f"));
    assertThat(splits).isEqualTo(value.length() < 2);
    if (splits) {
      assertThat(getSortedValues(source.readInSplits("f", 9973))).isEqualTo(expected);
    }
  }

  @Test
  void byteOrderMarkAndCompressionReturnTheSameRows() throws IOException {
    source.addFile("marked", "\uFEFFa", "", "b");
    try (OutputStream compressed =
        new GZIPOutputStream(Files.newOutputStream(source.getPath("f.gz")))) {
      compressed.write("c".getBytes(UTF_8));
    }
    assertRows(source.readRows("marked", "f.gz"), "a", "", "b", "c");
  }

  @Test
  void otherEncodingFailsWithoutAnOption() throws IOException {
    TestFiles.writeFile(source.getPath("f"), "a\ncafé\n".getBytes(StandardCharsets.ISO_8859_1));

    assertThatThrownBy(() -> source.readRows("f"))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageContainingAll("line 2", "encoding");
    assertRows(source.option("mode", "PERMISSIVE").readRows("f"), "a", "caf\uFFFD");
    assertRows(source.option("encoding", "windows-1252").readRows("f"), "a", "café");
  }

  @Test
  void lineOverMaxRecordSizeFails() {
    assertThatThrownBy(
            () -> source.addFile("f", "x".repeat(5000)).option("maxRecordSize", "1k").readRows("f"))
        .hasMessageContaining("maxRecordSize");
  }

  @Test
  void declaredSchemaMayRenameTheColumnButNotRetypeIt() throws IOException {
    assertRows(source.addFile("f", "1").declareSchema("line STRING").readRows("f"), "1");
    assertThatThrownBy(() -> source.declareSchema("value INT").readRows("f"))
        .hasMessageContaining("one STRING column");
  }
}
