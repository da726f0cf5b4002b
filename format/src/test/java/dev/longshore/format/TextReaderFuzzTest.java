package dev.longshore.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays its seeds in every run, and searches for more with {@code JAZZER_FUZZ=1}. */
class TextReaderFuzzTest {
  /** A file's first byte chooses among these. */
  private static final List<Map<String, String>> OPTIONS =
      List.of(
          Map.of(),
          Map.of("allowComments", "true", "allowUnquotedFieldNames", "true", "comment", "#"),
          Map.of("allowNumericLeadingZeros", "true", "prefersDecimal", "true", "sep", "::"),
          Map.of("allowUnquotedControlChars", "true", "inferTimestamp", "true", "escape", "\\"),
          Map.of("lineSep", "~", "ignoreLeadingWhiteSpace", "true", "emptyValue", "-"),
          Map.of("multiLine", "false", "unescapedQuoteHandling", "STOP_AT_CLOSING_QUOTE"),
          Map.of("header", "false", "quote", "", "cloudFiles.inferColumnTypes", "false"),
          Map.of("encoding", "windows-1252", "maxColumns", "4", "skipRows", "1"));

  private static final String COLUMNS =
      "n INT, x FLOAT, d DECIMAL(20,2), t TIMESTAMP, day DATE, b BINARY, v VARIANT, s STRING";

  static Stream<byte[]> getJsonSeeds() {
    return createSeeds(
        "{\"n\":1,\"x\":-2.5e3,\"d\":\"1,234.5\",\"t\":\"2024-05-01T10:00:00.5+02:00\"}\n{\"n\":",
        "[{\"a\":{\"k\":[1,null]},\"m\":{\"1\":[{\"k\":true}]}},\r\n 7, {'s':'\\u00e9é'}]",
        "{\n  \"v\": {\"k\": [NaN]},\n  \"b\": \"AQI=\"\n} /* c */ {day:\"2024-02-29\"}~{\"n\":007}");
  }

  static Stream<byte[]> getCsvSeeds() {
    return createSeeds(
        "n,x,d,t,day\n1,-2.5e3,\"1,234.5\",2024-05-01 10:00:00 UTC,2024-02-29\n,,\n2,NaN\n",
        "sep=;\r\ns;v;;s\r\n\"a\"\"b\r\nc\"; \"d\\\"e\" ;\"\";é;surplus\r\n# note",
        "\"\na;b\n1;2\n3;4",
        "s::b~\"a\"b::\"open~x\t|y");
  }

  static Stream<byte[]> getXmlSeeds() {
    return createSeeds(
        "<?xml version='1.0'?><a><r id='1'><n>1</n><s>a &amp; b</s><s/></r><!-- <r> --><r><x>1.5</x></r></a>",
        "<a xmlns:p='u'><r><s><![CDATA[</r>]]></s><p:k>é</p:k><r><n>x</n></r></r><?p <r>?><r><day>2024-02-29",
        "<?xml vers");
  }

  @MethodSource("getXmlSeeds")
  @FuzzTest(maxDuration = "1m")
  void anyXmlIsReadOrReportedCorrupt(byte[] input) {
    checkInvariants("xml", COLUMNS, input);
  }

  @MethodSource("getJsonSeeds")
  @FuzzTest(maxDuration = "1m")
  void anyJsonIsReadOrReportedCorrupt(byte[] input) {
    checkInvariants(
        "json", COLUMNS + ", a STRUCT<k:ARRAY<INT>>, m MAP<INT,ARRAY<STRUCT<k:BOOLEAN>>>", input);
  }

  @MethodSource("getCsvSeeds")
  @FuzzTest(maxDuration = "1m")
  void anyCsvIsReadOrReportedCorrupt(byte[] input) {
    checkInvariants("csv", COLUMNS, input);
  }

  /** A file never changes the schema inferred from it, and its splits return the same rows. */
  private static void checkInvariants(String format, String columns, byte[] input) {
    if (input == null || input.length < 2) {
      return;
    }
    boolean isXml = format.equals("xml");
    Map<String, String> options =
        isXml ? Map.of("rowTag", "r") : OPTIONS.get(Math.floorMod(input[0], OPTIONS.size()));
    MemoryFile file = MemoryFile.of(Arrays.copyOfRange(input, 1, input.length));
    TextReaderFixture inferring = TextReaderFixture.of(format).inferTypes().options(options);
    TextReaderFixture stored =
        TextReaderFixture.of(format).options(options).storedSchema(columns).evolutionMode("rescue");
    try {
      List<String> rows = stored.readRows(List.of(file));
      assertThat(inferring.readSparkRows(List.of(file))).hasSameSizeAs(rows);
      // Only UTF-8 is split. The other byte-order marks start with one of these bytes.
      boolean isUtf8 = !options.containsKey("encoding") && (input[1] > 0 || input[1] < (byte) 0xFE);
      if (!isXml && isUtf8) {
        assertThat(stored.readRows(file.toSplits(1 + input.length / 3))).isEqualTo(rows);
      }
    } catch (UncheckedIOException e) {
      assertThat(e).hasCauseInstanceOf(CorruptFileException.class);
    }
  }

  private static Stream<byte[]> createSeeds(String... files) {
    return Stream.of(files)
        .flatMap(file -> IntStream.range(0, OPTIONS.size()).mapToObj(choice -> choice + file))
        .map(text -> text.getBytes(UTF_8));
  }
}
