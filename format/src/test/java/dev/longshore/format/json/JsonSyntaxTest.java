package dev.longshore.format.json;

import static dev.longshore.format.TextReaderFixture.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.TextReaderFixture;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonSyntaxTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"id\":1,\"a\":{\"t\":\"Bø\"}}\n{\"id\":2}\n",
        "\uFEFF{\"id\":1,\"a\":{\"t\":\"B\\u00f8\"}}\r\n\r\n{\"id\":2}",
        "{\"id\":1,\"a\":{\"t\":\"Bø\"}}\r{\"id\":2}\r",
        "{\"id\":1,\"a\":{\"t\":\"Bø\"}}{\"id\":2}",
        "{\"id\":1,\"a\":{\"t\":\"Bø\"}},\n{\"id\":2},\n",
        "\uFEFF{\"id\":1,\"a\":{\"t\":\"Bø\"}}\n\uFEFF{\"id\":2}\n",
        "[{\"id\":1,\"a\":{\"t\":\"Bø\"}},{\"id\":2}]",
        "[{\"id\":1,\"a\":{\"t\":\"Bø\"}}]\n[]\n[{\"id\":2},]\n",
        "{\n  \"id\": 1,\n  \"a\": {\n    \"t\": \"Bø\"\n  }\n}\n{\n  \"id\": 2\n}\n",
        "[\r\n\t{\r\n\t\t\"a\": {\r\n\"t\": \"Bø\"},\r\n\"id\": 1\r\n\t},\r\n\t{\"id\": 2}\r\n]\r\n"
      })
  void allLayoutsProduceSameRows(String file) {
    assertThat(json().inferTypes().readRows(file)).containsExactly("{Bø}|1|null", "null|2|null");
    assertThat(json().selectColumns("id").readRows(file)).containsExactly("1", "2");
  }

  @Test
  void prettyPrintedObjectIsCompactInAStringColumn() {
    assertThat(json().readRows("{\"a\": {\n  \"k\": [1.50,\n 2]\n}}"))
        .containsExactly("{\"k\":[1.50,2]}|null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE", "UTF-32BE", "windows-1252"})
  void encodingOptionSelectsCharset(String encoding) {
    byte[] file = "{\"t\":\"Bø\"}\n{\"t\":\"x\"}".getBytes(Charset.forName(encoding));

    assertThat(json().option("encoding", encoding).readRows(file))
        .containsExactly("Bø|null", "x|null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16BE", "UTF-16LE", "UTF-32BE", "UTF-32LE"})
  void wideEncodingWithoutByteOrderMarkRequiresOption(String encoding) {
    byte[] file = "{\"t\":\"x\"}".getBytes(Charset.forName(encoding));

    assertThatThrownBy(() -> json().readRows(file)).hasMessageContaining("Set the option encoding");
  }

  @Test
  void unpairedSurrogateIsRescuedAsCorruptRecord() {
    assertThat(json().readRows("{'t':'\\\\ud83d'}\n{'t':'a\\ud83d'}\n{'t':'\\ud83d\\ude00'}"))
        .containsExactly(
            "\\ud83d|null", "null|{\"_corrupt_record\":\"{'t':'a\\\\ud83d'}\"}", "😀|null");
  }

  @Test
  void invalidUtf8IsRescuedAsCorruptRecord() {
    byte[] file = "{'t':'a'}\n{'t':'Bø'}\n{'t':'c'}".getBytes(StandardCharsets.ISO_8859_1);

    assertThat(json().readRows(file))
        .containsExactly("a|null", "null|{\"_corrupt_record\":\"{'t':'B\\\\xF8'}\"}", "c|null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          allowComments                      | /* a */ {"v":/* b */"x"} // c | x
          allowUnquotedFieldNames            | {v:"x"}                       | x
          allowSingleQuotes                  | {'v':'x'}                     | x
          allowNumericLeadingZeros           | {"v":007}                     | 7
          allowNonNumericNumbers             | {"v":NaN}                     | NaN
          allowBackslashEscapingAnyCharacter | {"v":"\\x"}                   | x
          allowUnquotedControlChars          | {"v":"x\ty"}                  | x\ty
          """)
  void nonStandardSyntaxRequiresItsOption(String option, String file, String value) {
    TextReaderFixture read = json().storedSchema("v STRING").selectColumns("v");

    assertThat(read.option(option, true).readRows(file)).containsExactly(value);
    assertThat(read.option(option, false).readRows(file)).containsExactly("null");
  }

  @Test
  void customLineSeparatorDelimitsRecords() {
    assertThat(json().option("lineSep", "§").selectColumns("n").readRows("{'n':1}§{'n':§{'n':3}§"))
        .containsExactly("1", "null", "3");
  }

  @Test
  void fileWithoutRecordsProducesNoRows() {
    assertThat(json().storedSchema("n INT").readRows("", "\n", "\uFEFF", "[]", " [\n]\n"))
        .isEmpty();
  }
}
