package dev.longshore.format.excel;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DateSystemTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "FROM_1900 | 1 | yyyy-mm-dd | DATE 1900-01-01",
        "FROM_1900 | 59 | d-mmm | DATE 1900-02-28",
        "FROM_1900 | 60 | d-mmm | ERROR 60",
        "FROM_1900 | 61 | mmmm | DATE 1900-03-01",
        "FROM_1900 | 0 | yyyy | ERROR 0",
        "FROM_1900 | -5 | yyyy | ERROR -5",
        "FROM_1900 | 2958465 | yyyy | DATE 9999-12-31",
        "FROM_1900 | 2958466 | yyyy | ERROR 2958466",
        "FROM_1900 | 1e300 | [h]:mm | ERROR 1.0E300",
        "FROM_1904 | 0 | yyyy | DATE 1904-01-01",
        "FROM_1904 | 43889 | [$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy | DATE 2024-02-29",
        "FROM_1900 | 45351.5 | yyyy\"年\"m\"月\"d\"日\";@ | TIMESTAMP 2024-02-29T12:00:00",
        "FROM_1900 | 45351.99999999999 | d/m/yy h:mm:ss.000 | TIMESTAMP 2024-03-01T00:00:00",
        "FROM_1900 | 45351.25 | h:mm AM/PM | TIMESTAMP 2024-02-29T06:00:00",
        "FROM_1900 | 0.000005787037 | mm:ss.0 | TEXT 00:00:00.5",
        "FROM_1900 | 1.5625 | [h]:mm | TEXT 37:30:00",
        "FROM_1904 | -0.0625 | h:mm | TEXT -01:30:00",
        "FROM_1900 | 45351 | General | NUMBER 45351",
        "FROM_1900 | 1.5 | #,##0.00\\ \"days\";[Red]-0 | NUMBER 1.5",
        "FROM_1900 | 1.5 | 0.0 days | NUMBER 1.5",
        "FROM_1900 | 12345678.9 | [$USD-409] #,##0 | NUMBER 12345678.9",
        "FROM_1900 | 2e23 | 0.00E+00 | NUMBER 200000000000000000000000",
        "FROM_1900 | 0.00001 | 0% | NUMBER 0.00001",
        "FROM_1900 | 7 | @ | NUMBER 7"
      })
  void formatCodeDecidesWhatNumberMeans(
      DateSystem dates, double number, String formatCode, String expected) {
    Cell cell = dates.createCell(0, number, NumberStyle.ofFormatCode(formatCode));
    assertThat(cell.kind() + " " + cell.toText()).isEqualTo(expected);
  }
}
