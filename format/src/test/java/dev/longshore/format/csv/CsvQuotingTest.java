package dev.longshore.format.csv;

import static dev.longshore.format.TextReaderFixture.csv;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.TextReaderFixture;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvQuotingTest {
  private static final List<String> FRAGMENTS =
      List.of("word", "é", "x".repeat(40), " ", ",", "|", "\"", "\n", "\r\n", "\\");

  private final TextReaderFixture reader = csv().storedSchema("a STRING, b STRING, c STRING");

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      quoteCharacter = '`',
      textBlock =
          """
          1,"say ""hi"", go",3          @ 1|say "hi", go|3
          1,"\\\\server","a\\\\b"       @ 1|\\\\server|a\\\\b
          1,"E:\\",", z"                @ 1|E:\\|, z
          1,"C:\\temp\\",5" disk        @ 1|C:\\temp\\|5" disk
          1,"{""k"":""a\\""b""}",3      @ 1|{"k":"a\\"b"}|3
          1,C:\\temp\\,\\\\server       @ 1|C:\\temp\\|\\\\server
          1,5" disk,"a;b|c"             @ 1|5" disk|a;b|c
          1,"Big" Joe,3                 @ 1|"Big" Joe|3
          1,"a"  ,3                     @ 1|a|3
          1,"say \\"hi\\", go","a\\\\b" @ 1|say "hi", go|a\\b
          1,"a\\",b",3                  @ 1|a",b|3
          1,2,"12\\""                   @ 1|2|12"
          """)
  void recordIsRfc4180UnlessOnlyBackslashEscapingParsesIt(String record, String expectedRow) {
    assertThat(reader.readRows("a,b,c\n" + record + "\n4,\"5\",6"))
        .containsExactly(expectedRow + "|null", "4|5|6|null");
  }

  @Test
  void backslashBeforeTheClosingQuoteNeedsNoLaterQuote() {
    String file = "a,b,c\n1,2,\"12\\\"\"\n" + "4,5,6\n".repeat(50_000);

    assertThat(reader.option("maxRecordSize", "1k").readRows(file))
        .hasSize(50_001)
        .startsWith("1|2|12\"|null");
  }

  @Test
  void multiLineValueOverTheLimitFails() {
    String file = "a,b,c\n1,2,\"" + "4,5,6\n".repeat(50_000) + "\"";

    assertThatThrownBy(() -> reader.option("maxRecordSize", "1k").readRows(file))
        .hasMessageContaining("maxRecordSize");
  }

  @Test
  void unclosedQuoteAffectsOnlyItsLine() {
    assertThat(reader.readRows("a,b,c\n1,\"2,3\n4,5,6\n7,\"8\",9"))
        .containsExactly(
            "1|2,3|null|{\"_corrupt_record\":\"1,\\\"2,3\"}", "4|5|6|null", "7|8|9|null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\t", "|"})
  void strayQuotesDoNotMergeRecordsOfAnUnquotedFile(String delimiter) {
    String closed = "a b c\n1 \"Open 5\n2 plain 6\n3 12\" 7\n".replace(" ", delimiter);
    String unclosed = "a b c\n1 \"Open 5\n2 x 6\n".replace(" ", delimiter);

    assertThat(reader.readRows(closed))
        .containsExactly("1|\"Open|5|null", "2|plain|6|null", "3|12\"|7|null");
    assertThat(reader.readRows(unclosed)).containsExactly("1|\"Open|5|null", "2|x|6|null");
    assertThat(reader.option("quote", "\"").readRows(closed)).hasSize(1);
  }

  @Test
  void quotedValueOverTwoCompleteRecordsIsABadRecord() {
    String file = "a\tb\tc\n1\t\"Open\t5\n3\t12\"\t7\n";

    assertThat(reader.readRows(file)).singleElement().asString().contains("_corrupt_record");
    assertThatThrownBy(() -> reader.evolutionMode("none").readRows(file))
        .hasMessageContainingAll("line 2", "option quote");
    assertThat(reader.readRows("a\tb\tc\n1\t\"two\nlines\"\t7\n"))
        .containsExactly("1|two\nlines|7");
  }

  @Test
  void escapeAppliesOutsideQuotesIfTheFieldCountsRequireIt() {
    reader.option("sep", "|").option("escape", "\\").selectColumns("b", "c");

    assertThat(reader.readRows("a|b|c\n1|x\\\\y|3\n1|x\\|y|3\n1|2|two\\\nlines\n"))
        .containsExactly("x\\y|3", "x|y|3", "2|two\nlines");
    assertThat(reader.readRows("a|b|c\n" + "1|2|3\n".repeat(30) + "1|x\\|y|3\n")).endsWith("x|y|3");
    assertThat(reader.readRows("a|b|c\n1|C:\\|\\\\server\n1|2|C:\\\n"))
        .containsExactly("C:\\|\\\\server", "2|C:\\");
  }

  @Test
  void escapeAppliesOutsideQuotesInAFileWithoutHeader() {
    Map<String, String> options = Map.of("sep", "|", "escape", "\\", "header", "false");

    assertThat(csv().options(options).selectColumns("_c1", "_c2").readRows("1|x\\|y|3"))
        .containsExactly("x|y|3");
  }

  @Test
  void escapeUnquotedValuesOverridesDetection() {
    String file = "a,b,c\n1,x\\\\y,3";
    reader.option("escapeUnquotedValues", true).selectColumns("b");

    assertThatThrownBy(() -> reader.readRows(file)).hasMessageContaining("requires escape");
    assertThat(reader.option("escape", "\\").readRows(file)).containsExactly("x\\y");
    assertThat(reader.option("escapeUnquotedValues", false).readRows("a,b,c\n1,x\\,y,3"))
        .containsExactly("x\\");
  }

  @Test
  void nullValueMatchesOnlyUnquotedUnescapedText() {
    reader.option("nullValue", "\\N");

    assertThat(reader.readRows("a,b,c\n\\N,\"\\N\",\"\\\\N\""))
        .containsExactly("null|\\N|\\\\N|null");
    assertThat(reader.option("escape", "\\").readRows("a,b,c\n\\N,\"\\\\N\",3"))
        .containsExactly("null|\\N|3|null");
    assertThat(reader.option("quote", "").readRows("a,b,c\n\\N,\\\\N,3"))
        .containsExactly("null|\\N|3|null");
  }

  @Test
  void quotedNullValueIsNullInAColumnThatIsNotText() {
    String file = "n,s\n\"1\",\"x\"\n\"NA\",\"NA\"";

    assertThat(csv().inferTypes().option("nullValue", "NA").readRows(file))
        .containsExactly("1|x|null", "null|NA|null");
  }

  @Test
  void randomRfc4180ValuesRoundTrip() {
    assertRoundTrip(FRAGMENTS, value -> '"' + value.replace("\"", "\"\"") + '"');
  }

  @Test
  void randomBackslashEscapedValuesRoundTrip() {
    UnaryOperator<String> encoder = value -> '"' + value.replaceAll("[\"\\\\]", "\\\\$0") + '"';

    // A backslash, or a quote at the end of a line, can make the record valid RFC 4180.
    assertRoundTrip(FRAGMENTS.subList(0, FRAGMENTS.indexOf("\n")), encoder);
    reader.option("escape", "\\");
    assertRoundTrip(FRAGMENTS, encoder);
  }

  @Test
  void randomUnquotedEscapedValuesRoundTrip() {
    reader.option("escape", "\\");

    assertRoundTrip(FRAGMENTS, value -> value.replaceAll("\r\n|[,\"\n\\\\]", "\\\\$0"));
  }

  /** The file is several times the size of the input buffer, so that records span refills. */
  private void assertRoundTrip(List<String> fragments, UnaryOperator<String> encoder) {
    Random random = new Random(1);
    List<List<String>> rows =
        Stream.generate(() ->
                List.of("1", generateValue(random, fragments), generateValue(random, fragments)))
            .limit(10_000)
            .toList();
    String body =
        rows.stream()
            .map(row -> row.stream().map(encoder).collect(Collectors.joining(",", "", "\n")))
            .collect(Collectors.joining());

    List<String> actualRows = reader.readRows("a,b,c\n" + body);

    for (int index = 0; index < rows.size(); index++) {
      assertThat(actualRows.get(index)).isEqualTo(String.join("|", rows.get(index)) + "|null");
    }
    assertThat(actualRows).hasSameSizeAs(rows);
  }

  private static String generateValue(Random random, List<String> fragments) {
    return random
        .ints(random.nextInt(1, 6), 0, fragments.size())
        .mapToObj(fragments::get)
        .collect(Collectors.joining());
  }
}
