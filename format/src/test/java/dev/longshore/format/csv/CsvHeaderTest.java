package dev.longshore.format.csv;

import static dev.longshore.format.TextReaderFixture.csv;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.CorruptFileException;
import dev.longshore.format.TextReaderFixture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvHeaderTest {
  private static final String VALID_FILE = "id,amount\n1,0.5\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "7,1.5\n8,2.5",
        "7",
        "Oslo;-1,5\nRome;2,5",
        "Oslo,2026-03-14",
        "Oslo,2026-03-14T10:00:00Z",
        "Oslo,14/03/2026 10:00",
        "Oslo,$12.50",
        "Oslo,1.5e-3",
        "Oslo,TRUE",
        "Ann,ann@example.org",
        "Ann,https://example.org/ann",
        "123e4567-e89b-12d3-a456-426614174000,Ann"
      })
  void firstLineOfDataFails(String file) {
    assertRejected(csv(), file, "option header");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"id\": 1, \"km\": 2}\n{\"id\": 2, \"km\": 3}",
        "[\n  {\"id\": 1}\n]",
        "{\n  \"id\": 1\n}",
        "[\"id\",\"km\"]\n[1,2]",
        "<?xml version=\"1.0\"?>\n<rows/>",
        "<!DOCTYPE html>\n<html></html>",
        "<html>\n<body>Access denied</body>",
        "<html lang=\"en\">",
        "<Error><Code>NoSuchKey</Code></Error>",
        "\r\n[.ShellClassInfo]\r\nIconResource=C:\\Windows\\System32\\SHELL32.dll,4\r\n",
        "%PDF-1.7\n1 0 obj",
        "\u0005Alice          \u0005\u0000A\u0000l\u0000i\u0000c\u0000e\u0000",
        "id\u0001amount\n1\u00012"
      })
  void firstLineOfMarkupOrBinaryDataFailsEvenWithExplicitHeader(String file) {
    assertRejected(csv(), file, "not a header");
    assertRejected(csv().option("header", true), file, "not a header");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<TICKER>,<DATE>",
        "[id],[amount]",
        "1st place,2nd place",
        "Q1 2026,2026 sales",
        "#,%",
        "\"two\nlines\",e@mail",
        "{id},{amount}"
      })
  void unusualNamesAreAHeader(String header) {
    assertThat(csv().readRows(header + "\n1,2")).containsExactly("1|2|null");
  }

  @Test
  void explicitHeaderOptionDecidesAboutNumericNames() {
    String file = "town,2025,2026\nOslo,1,2";

    assertThat(csv().option("header", true).inferColumns(file))
        .isEqualTo("town:string,2025:string,2026:string");
    assertThat(csv().option("header", false).readRows(file)).hasSize(2);
  }

  @Test
  void numericNamesInTheStoredSchemaAreAHeader() {
    assertThat(csv().storedSchema("town STRING, `2025` INT").readRows("town,2025\nOslo,1"))
        .containsExactly("Oslo|1|null");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Distances\n",
        "Distances,,\n",
        "Distances, May 2024\n",
        "Distances\nMade on 1 May\n\n",
        "Distances; all towns\n,,\n",
        "\"\n"
      })
  void titleFailsUnlessSkipped(String title) {
    String file = title + "id,town,km\n1,Bø,2.5\n2,Rome,3\n";

    assertRejected(csv(), file, "skipRows");
    assertThat(csv().option("skipRows", title.lines().count()).readRows(file))
        .containsExactly("1|Bø|2.5|null", "2|Rome|3|null");
  }

  @Test
  void blankAndDuplicateNamesKeepTheirValues() {
    String file = ",a,A,a1,\n1,2,3,4,5";

    assertThat(csv().inferColumns(file))
        .isEqualTo("_c0:string,a1_:string,A2:string,a1:string,_c4:string");
    assertThat(csv().readRows(file)).containsExactly("1|2|3|4|5|null");
  }

  /** The file fails in inference, and in a read before it can report new columns. */
  private static void assertRejected(
      TextReaderFixture reader, String file, String expectedMessage) {
    assertThatThrownBy(() -> reader.inferColumns(file))
        .hasCauseInstanceOf(CorruptFileException.class)
        .hasMessageContaining(expectedMessage);
    assertThatThrownBy(
            () -> reader.storedSchema("id INT, amount DOUBLE").readRows(VALID_FILE, file))
        .hasCauseInstanceOf(CorruptFileException.class)
        .hasMessageContaining(expectedMessage);
  }
}
