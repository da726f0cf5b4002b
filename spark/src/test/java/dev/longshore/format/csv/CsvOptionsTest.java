package dev.longshore.format.csv;

import static dev.longshore.format.TextReaderFixture.csv;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.TestRows;
import dev.longshore.format.TextReaderFixture;
import dev.longshore.spark.TestSpark;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvOptionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      quoteCharacter = '`',
      textBlock =
          """
          sep                      @ ;     @ a,b;c|d       @ a,b|c|d
          sep                      @ \\t   @ a,b\tc        @ a,b|c
          sep                      @ ::    @ "a::b"::c:d   @ a::b|c:d
          sep                      @ ¦     @ a§¦c          @ a§|c
          quote                    @ '     @ 'a,b',"c"     @ a,b|"c"
          quote                    @ ``    @ "a,b"         @ "a|b"
          escape                   @ "     @ "\\\\a",c     @ \\\\a|c
          escape                   @ ^     @ "a^"b^^",c    @ a"b^|c
          nullValue                @ NA    @ NA,""         @ null|
          emptyValue               @ -     @ "",           @ -|null
          ignoreLeadingWhiteSpace  @ true  @ a ,  "b,c"    @ a |b,c
          ignoreTrailingWhiteSpace @ true  @ a , b         @ a| b
          maxCharsPerColumn        @ 3     @ abc,def       @ abc|def
          """)
  void explicitOptionOverridesDetection(String option, String value, String line, String row) {
    assertThat(csv().declaredSchema("x STRING, y STRING").option(option, value).readRows(line))
        .containsExactly(row);
  }

  @Test
  void commentsAreSkippedBeforeAndAfterTheHeader() {
    assertThat(csv().option("comment", "#").readRows("# \"top\na,b\n#1,2\n3,#4"))
        .containsExactly("3|#4|null");
  }

  @Test
  void customLineSeparatorMakesLineBreaksText() {
    assertThat(csv().option("lineSep", "~").readRows("a,b~1\n2,3~4,5~"))
        .containsExactly("1\n2|3|null", "4|5|null");
  }

  @Test
  void quotesEndWithTheLineIfMultiLineIsOff() {
    TextReaderFixture read = csv().declaredSchema("x STRING").option("mode", "PERMISSIVE");

    assertThat(read.option("multiLine", false).readRows("\"a\nb\"")).containsExactly("a", "b\"");
  }

  @Test
  void specialNumberOptionsAreApplied() {
    TextReaderFixture read =
        csv()
            .declaredSchema("a DOUBLE, b FLOAT, c DOUBLE")
            .options(Map.of("nanValue", "?", "positiveInf", "hi", "negativeInf", "lo"));

    assertThat(read.readRows("?,hi,lo")).containsExactly("NaN|Infinity|-Infinity");
  }

  @ParameterizedTest
  @ValueSource(strings = {"STOP_AT_DELIMITER", "STOP_AT_CLOSING_QUOTE", "SKIP_VALUE"})
  void unescapedQuoteHandlingMatchesSpark(String handling) {
    Map<String, String> options = Map.of("unescapedQuoteHandling", handling, "mode", "PERMISSIVE");
    List<String> lines = List.of("\"a\"b\",c", "\"a,b\"c,d", "\"a \"b\" c\",d");
    String schema = "x STRING, y STRING, z STRING";
    SparkSession spark = TestSpark.getSession();
    List<Row> expected =
        spark
            .read()
            .schema(schema)
            .options(options)
            .csv(spark.createDataset(lines, Encoders.STRING()))
            .collectAsList();

    assertThat(csv().declaredSchema(schema).options(options).readRows(String.join("\n", lines)))
        .isEqualTo(expected.stream().map(TestRows::formatRow).toList());
  }

  @Test
  void unescapedQuoteSplitsTheValueOrFails() {
    TextReaderFixture read = csv().declaredSchema("x STRING, y STRING");

    assertThat(read.option("unescapedQuoteHandling", "BACK_TO_DELIMITER").readRows("\"a,b\"c"))
        .containsExactly("\"a|b\"c");
    assertThatThrownBy(
            () -> read.option("unescapedQuoteHandling", "RAISE_ERROR").readRows("\"a\"b,c"))
        .hasMessageContainingAll("line 1", "not escaped");
  }

  @Test
  void invalidOptionFailsWithItsName() {
    assertThatThrownBy(() -> csv().option("sep", "\"").readRows("a")).hasMessageContaining("sep");
    assertThatThrownBy(() -> csv().option("dateFormat", "{yyyy").readRows("a"))
        .hasMessageContaining("dateFormat");
    assertThatThrownBy(() -> csv().declaredSchema("a ARRAY<INT>").readRows("a"))
        .hasMessageContaining("ARRAY<INT>");
  }

  @Test
  void lastValueOfALineIsTrimmedLikeTheOthers() {
    assertThat(
            TextReaderFixture.csv()
                .declaredSchema("a STRING, b STRING")
                .option("ignoreTrailingWhiteSpace", true)
                .option("nullValue", "NA")
                .option("sep", "::")
                .readRows("x\t::y\t\nx:: \n"))
        .containsExactly("x|y", "x|null");
  }
}
