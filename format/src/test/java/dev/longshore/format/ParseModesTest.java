package dev.longshore.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.rescue.RescuedFields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Each format has a valid record, one with a type mismatch, and a malformed one. */
@ParameterizedClass
@CsvSource(
    delimiter = '|',
    quoteCharacter = '`',
    textBlock =
        """
        json | {'n':1,'s':'a'} | {'n':'x','s':'b'} | {'n':
        csv  | 1,a             | x,b               | `"`
        """)
record ParseModesTest(String format, String valid, String typeMismatch, String malformed) {
  private static final String SCHEMA = "n INT, s STRING";

  @Test
  void typeMismatchWithoutRescueFails() {
    assertThatThrownBy(() -> createFixture(SCHEMA).readRows(createFileContent()))
        .hasMessageContainingAll("in/day=05/data, line 2", "field n", "\"x\"", "rescuedDataColumn");
  }

  @Test
  void malformedRecordWithoutRescueFails() {
    assertThatThrownBy(() -> createFixture(SCHEMA).readRows(valid + "\r\n\r\n" + malformed))
        .hasMessageContainingAll("CF_BAD_RECORD", "in/day=05/data, line 3", "rescuedDataColumn");
  }

  @Test
  void rescueColumnStoresMismatchAndMalformedRecord() {
    assertThat(createFixture(SCHEMA).enableRescue().readRows(createFileContent()))
        .containsExactly(
            "1|a|null",
            "null|b|{\"n\":\"x\"}",
            "null|null|{\"_corrupt_record\":" + RescuedFields.quoteString(malformed) + "}");
  }

  @Test
  void corruptRecordColumnStoresUnrescuedRecords() {
    TextReaderFixture reader =
        createFixture(SCHEMA + ", bad STRING").option("columnNameOfCorruptRecord", "bad");

    assertThat(reader.readRows(createFileContent()))
        .containsExactly("1|a|null", "null|b|" + typeMismatch, "null|null|" + malformed);
    assertThat(reader.selectColumns("bad").readRows(createFileContent()))
        .containsExactly("null", typeMismatch, malformed);
    assertThat(reader.enableRescue().readRows(createFileContent()))
        .containsExactly("null", "null", malformed);
  }

  @Test
  void badRecordsPathOverridesCorruptRecordColumn() {
    TextReaderFixture reader =
        createFixture(SCHEMA + ", _corrupt_record STRING").option("badRecordsPath", "/bad");

    assertThat(reader.readRows(createFileContent())).containsExactly("1|a|null");
    assertThat(reader.getBadRecords()).containsExactly(typeMismatch, malformed);
  }

  @Test
  void permissiveModeSetsBadValuesToNull() {
    assertThat(createFixture(SCHEMA).option("mode", "PERMISSIVE").readRows(createFileContent()))
        .containsExactly("1|a", "null|b", "null|null");
  }

  @Test
  void dropMalformedIsIndependentOfProjection() {
    TextReaderFixture reader =
        createFixture(SCHEMA).option("mode", "DROPMALFORMED").selectColumns("s");

    assertThat(reader.readRows(createFileContent())).containsExactly("a");
    assertThat(reader.enableRescue().readRows(createFileContent())).containsExactly("a", "b");
  }

  @Test
  void failFastThrowsForUnrescuedRecord() {
    TextReaderFixture reader = createFixture(SCHEMA).option("mode", "FAILFAST");

    assertThatThrownBy(() -> reader.readRows(createFileContent()))
        .hasMessageContainingAll("MALFORMED_RECORD_IN_PARSING", "line 2");
    assertThatThrownBy(() -> reader.enableRescue().readRows(createFileContent()))
        .hasMessageContaining("line 3");
  }

  private TextReaderFixture createFixture(String schema) {
    return TextReaderFixture.of(format).declaredSchema(schema);
  }

  private String createFileContent() {
    return String.join("\n", valid, typeMismatch, malformed);
  }
}
