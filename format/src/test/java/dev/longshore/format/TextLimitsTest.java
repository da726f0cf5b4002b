package dev.longshore.format;

import static dev.longshore.format.TextReaderFixture.csv;
import static dev.longshore.format.TextReaderFixture.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextLimitsTest {
  @Test
  void recordOfMaxRecordSizeIsRead() {
    String value = "é".repeat(1 << 19).substring(4);

    assertThat(
            json()
                .option("maxRecordSize", "1m")
                .readRows(("{\"s\":\"" + value + "\"}\n").repeat(3)))
        .hasSize(3)
        .containsOnly(value + "|null");
    assertThat(
            csv()
                .option("maxRecordSize", "1m")
                .readRows("s,n\n" + (value + ",1234567\n").repeat(3)))
        .hasSize(3)
        .containsOnly(value + "|1234567|null");
  }

  @ParameterizedTest
  @ValueSource(ints = {1024, 100_000, 2_000_000})
  void recordOverMaxRecordSizeFails(int length) {
    String value = "x".repeat(length);

    assertCorrupt(json().option("maxRecordSize", "1k"), "{'s':'" + value + "'}", "maxRecordSize");
    assertCorrupt(csv().option("maxRecordSize", "1k"), "s,n\n" + value + ",1", "maxRecordSize");
  }

  @Test
  void arrayOfRecordsMayBeLargerThanARecord() {
    String file = "[" + "{'n':1},".repeat(99_999) + "{'n':1}]";

    assertThat(json().option("maxRecordSize", "1k").readRows(file)).hasSize(100_000);
  }

  @Test
  void maximumNestingIsRead() {
    String record = "{\"a\":".repeat(1000) + "1" + "}".repeat(1000);

    assertThat(json().inferTypes().selectColumns(TextReaderFixture.RESCUED).readRows(record))
        .containsExactly("null");
  }

  @Test
  void nestingOverTheLimitFails() {
    assertCorrupt(json(), "{'a':" + "[".repeat(1000) + "]".repeat(1000) + "}", "1000 levels");
  }

  @Test
  void recordOfMaxColumnsIsRead() {
    assertThat(
            csv()
                .selectColumns("c20479")
                .readRows(joinFields(20_480, "c%d") + "\n" + joinFields(20_480, "%d")))
        .containsExactly("20479");
    assertThat(
            json().selectColumns("c20479").readRows("{" + joinFields(20_480, "'c%1$d':%1$d") + "}"))
        .containsExactly("20479");
  }

  @Test
  void recordOverMaxColumnsFails() {
    assertCorrupt(csv(), joinFields(20_481, "c%d"), "maxColumns");
    assertCorrupt(json(), "{" + joinFields(20_481, "'c%d':1") + "}", "maxColumns");
  }

  @Test
  void valueOverMaxCharsPerColumnFails() {
    assertCorrupt(csv().option("maxCharsPerColumn", 3), "a,b\n1,long", "line 2");
  }

  private static String joinFields(int count, String pattern) {
    return IntStream.range(0, count).mapToObj(pattern::formatted).collect(Collectors.joining(","));
  }

  private static void assertCorrupt(TextReaderFixture reader, String file, String reason) {
    assertThatThrownBy(() -> reader.readRows(file))
        .hasCauseInstanceOf(CorruptFileException.class)
        .hasMessageContaining(reason);
  }
}
