package dev.longshore.format.value;

import static dev.longshore.format.TestRows.assertRows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.options.Options;
import dev.longshore.format.TestFiles;
import dev.longshore.format.registry.FormatRegistry;
import dev.longshore.format.schema.SchemaFixture;
import dev.longshore.format.schema.SchemaNotice;
import dev.longshore.format.schema.SchemaNotices;
import dev.longshore.format.schema.StructTypes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Inference and later reads of text values, through the schema log. Values are separated by ~. */
class TextInferenceTest {
  private final List<SchemaNotice> notices = new ArrayList<>();
  private SchemaNotices.Subscription subscription;
  private @TempDir Path root;

  @BeforeEach
  void subscribeToNotices() {
    subscription =
        SchemaNotices.subscribe(notice -> {
          if (notice.file().contains(root.toString())) {
            notices.add(notice);
          }
        });
  }

  @AfterEach
  void unsubscribeFromNotices() {
    subscription.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          2026/03/14                      | date          | 2026-03-14
          14 Mar 2026                     | date          | 2026-03-14
          1 May 2026                      | date          | 2026-05-01
          14-MAR-2026                     | date          | 2026-03-14
          March 14, 2026~Apr 2, 2026      | date          | 2026-03-14~2026-04-02
          14.03.2026~31.12.9999           | date          | 2026-03-14~9999-12-31
          03/04/2026~25/03/2026           | date          | 2026-04-03~2026-03-25
          3/4/2026~3/25/2026              | date          | 2026-03-04~2026-03-25
          3/25/2026 1:05 PM~3/4/2026 12:00:30 AM | timestamp | 2026-03-25T13:05:00Z~2026-03-04T00:00:30Z
          14.03.2026~14.03.2026 09:30+02:00 | timestamp   | 2026-03-14T00:00:00Z~2026-03-14T07:30:00Z
          1234,50~7                       | double        | 1234.5~7.0
          1.234,50~2.500                  | double        | 1234.5~2500.0
          1,234.50~2,500                  | double        | 1234.5~2500.0
          1 234,50~-0,5                   | double        | 1234.5~-0.5
          1'234.50~\u22125.25             | double        | 1234.5~-5.25
          19.99~\u22125.25                | double        | 19.99~-5.25
          12,34,567.5                     | double        | 1234567.5
          2.500~0.125                     | double        | 2.5~0.125
          0.1~0.30000000000000004~1e-7    | double        | 0.1~0.30000000000000004~1.0E-7
          9007199254740993~1.5            | decimal(38,1) | 9007199254740993.0~1.5
          0.12345678901234567890          | decimal(38,20) | 0.12345678901234567890
          -0~1                            | double        | -0.0~1.0
          00123~+4712345678               | string        | 00123~+4712345678
          2026-03-14T09:30:00.123456789Z  | string        | 2026-03-14T09:30:00.123456789Z
          6.1.7601                        | string        | 6.1.7601
          31/02/2026                      | string        | 31/02/2026
          """)
  void inferenceDetectsTheOnlyMatchingFormat(String values, String type, String expected)
      throws IOException {
    for (String format : List.of("csv", "xml")) {
      SchemaFixture source = addValues(createSource(format), "1", values);
      assertThat(source.resolveSchema().getFullSchema().apply("v"))
          .as(format)
          .isEqualTo(StructTypes.createField("v", DataType.fromDDL(type)));
      assertThat(readValues(source, "1")).as(format).isEqualTo(expected);
    }
    assertThat(notices).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          12345               | 00123~+5~-0~5                  | R:00123~R:+5~R:-0~5
          1.5                 | 9007199254740993~01.5~0.1      | R:9007199254740993~R:01.5~0.1
          1.5                 | 0.12345678901234567890~1,5     | R:0.12345678901234567890~R:1,5
          2026-03-14          | 2026~2026-03~2026-03-14T00:00Z | R:2026~R:2026-03~R:2026-03-14T00:00Z
          2026-03-14 09:30:00 | 2026-03-14 09:30:00.1234567    | R:2026-03-14 09:30:00.1234567
          25/03/2026          | 03/04/2026~3/25/2026~2026-05-01 | 2026-04-03~R:3/25/2026~2026-05-01
          1.234,50            | 2.500~2.5~3,125                | 2500.0~R:2.5~3.125
          1.234.567           | 2.500~2,5                      | 2500~R:2,5
          """)
  void laterValueIsReadInTheStoredFormatOrRescued(String sampled, String later, String expected)
      throws IOException {
    for (String format : List.of("csv", "xml")) {
      addValues(createSource(format), "1", sampled).resolveSchema();
      assertThat(readValues(addValues(createSource(format), "2", later), "2"))
          .as(format)
          .isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          03/04/2026~05/06/2026 | 2 | 03/04/2026      | dateFormat             | d/M/yyyy or M/d/yyyy
          03.04.2026            | 2 | 03.04.2026      | dateFormat             | order of day and month
          3/25/26               | 2 | 3/25/26         | dateFormat             | two-digit year
          03/04/2026 9:30       | 2 | 03/04/2026 9:30 | timestampFormat        | H:mm
          7~2.500               | 3 | 2.500           | locale                 | de-DE
          1,234                 | 2 | 1,234           | locale                 | en-US
          555 123 456           | 2 | 555 123 456     | locale                 | fr-FR
          192.168.100.200       | 2 | 192.168.100.200 | locale                 | decimal separator
          1~n/a~3               | 3 | n/a             | cloudFiles.schemaHints | "v INT"
          kg~1.5~2.5            | 2 | kg              | cloudFiles.schemaHints | 2 of the 3
          1~2~3~Total           | 5 | Total           | cloudFiles.schemaHints | nullValue
          25/03/2026~3/25/2026  | 3 | 3/25/2026       | cloudFiles.schemaHints | "v DATE"
          """)
  void ambiguousOrOutlyingValueKeepsStringAndIsReportedOnce(
      String values, long line, String example, String option, String detail) throws IOException {
    SchemaFixture source = addValues(createSource("csv"), "data", values);
    assertThat(readValues(source, "data")).isEqualTo(values);
    assertThat(notices).hasSize(1);
    SchemaNotice notice = notices.getFirst();
    String file = "file:" + source.getPath("data");
    assertThat(notice)
        .isEqualTo(new SchemaNotice("v", file, line, example, option, notice.message()));
    assertThat(notice.message())
        .contains("Column v", file + ", line " + line, example, option, detail);
  }

  @Test
  void oneFileSettlesTheOrderOfDayAndMonthForAll() throws IOException {
    SchemaFixture source =
        addValues(addValues(createSource("csv"), "1", "03/04/2026"), "2", "3/25/2026");
    assertThat(readValues(source, "1")).isEqualTo("2026-03-04");
  }

  @Test
  void filesWithConflictingFormatsProduceStringAndNotice() throws IOException {
    SchemaFixture source = addValues(addValues(createSource("csv"), "1", "1.5~2.5"), "2", "3,5");
    assertThat(readValues(source, "2")).isEqualTo("3,5");
    assertThat(notices).extracting(SchemaNotice::value).containsExactly("3,5");
  }

  @Test
  void commaDelimiterImpliesDecimalPoint() throws IOException {
    SchemaFixture source = createSource("csv").addFile("1", "id,v", "1,2.500");
    assertThat(readValues(source, "1")).isEqualTo("2.5");
  }

  @Test
  void decimalCommaInAnotherColumnOverridesTheDelimiter() throws IOException {
    SchemaFixture source = createSource("csv").addFile("1", "v,price", "2.500,\"1,5\"");
    assertThat(source.formatColumns()).startsWith("v:string,price:double");
    assertThat(notices).extracting(SchemaNotice::option).containsExactly("locale");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          de-DE |              | 2.500              | 2500
          en-US |              | 2.500~1,234        | 2.5~1234.0
          fr-FR |              | 1 234~1\u202F234   | 1234~1234
          de-DE | SMALLINT     | 2.500~2,5          | 2500~R:2,5
          de-DE | BIGINT       | 1.234.567.890.123  | 1234567890123
          de-DE | FLOAT        | 1.234,5~1.5        | 1234.5~R:1.5
          de-DE | DOUBLE       | 2.500~1,5e3~NaN    | 2500.0~1500.0~NaN
          sv-SE | DECIMAL(6,2) | \u22121 234,5      | -1234.50
          de-DE |              | 14. März 2026      | 2026-03-14
          """)
  void localeAppliesToEveryNumericType(String locale, String hint, String values, String expected)
      throws IOException {
    for (String format : List.of("csv", "xml")) {
      SchemaFixture source =
          createSource(format).option("locale", locale).hints(hint == null ? "" : "v " + hint);
      assertThat(readValues(addValues(source, "1", values), "1")).as(format).isEqualTo(expected);
    }
  }

  @Test
  void hintKeepsTheDetectedFormatAndSuppressesTheNotice() throws IOException {
    SchemaFixture source = createSource("csv").hints("v DECIMAL(8,2)");
    addValues(source, "1", "1.234,50~n/a~007");
    addValues(source, "2", "2,5~3,5");
    assertThat(readValues(source, "1")).isEqualTo("1234.50~R:n/a~7.00");
    assertThat(notices).isEmpty();
  }

  @Test
  void dateFormatOverridesTheStoredPatternOnlyWithAHint() throws IOException {
    SchemaFixture source = addValues(createSource("csv"), "1", "25/03/2026");
    source.resolveSchema();
    addValues(source, "2", "03/04/2026").option("dateFormat", "MM/dd/yyyy");
    assertThat(readValues(source, "2")).isEqualTo("2026-04-03");
    assertThat(readValues(source.hints("v DATE"), "2")).isEqualTo("2026-03-04");
  }

  @Test
  void dateFormatResolvesAmbiguity() throws IOException {
    SchemaFixture source = createSource("csv").option("dateFormat", "dd/MM/yyyy");
    assertThat(readValues(addValues(source, "1", "03/04/2026"), "1")).isEqualTo("2026-04-03");
    assertThat(notices).isEmpty();
  }

  @Test
  void nanosecondsUnderTimestampFormatAreRescued() throws IOException {
    SchemaFixture source =
        createSource("csv").option("timestampFormat", "d/M/yyyy H:mm:ss.SSSSSSSSS");
    addValues(source, "1", "3/4/2026 9:30:00.123456000").resolveSchema();
    assertThat(readValues(source, "1")).isEqualTo("2026-04-03T09:30:00.123456Z");
    assertThat(readValues(addValues(source, "2", "3/4/2026 9:30:00.123456789"), "2"))
        .isEqualTo("R:3/4/2026 9:30:00.123456789");
  }

  @Test
  void localTimeInDaylightSavingGapIsRescued() throws IOException {
    SchemaFixture source = createSource("csv").option("timeZone", "Europe/Berlin");
    addValues(source, "1", "2026-03-29 01:30:00").resolveSchema();
    assertThat(readValues(addValues(source, "2", "2026-03-29 02:30:00~2026-03-29 03:30:00"), "2"))
        .isEqualTo("R:2026-03-29 02:30:00~2026-03-29T01:30:00Z");
  }

  @Test
  void evolutionDetectsFormatsAndReportsNewColumns() throws IOException {
    SchemaFixture source = addValues(createSource("csv"), "1", "1,5");
    source.resolveSchema();
    source.addFile("2", "v;day;due", "2.500;14.03.2026;03/04/2026").evolveSchema("2");
    assertRows(source.selectRows("v,day,due", "2"), "2500.0|2026-03-14|03/04/2026");
    assertThat(notices).extracting(SchemaNotice::column).containsExactly("due");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"1 | 2.500 | R:2.500", "1 | 2.25 | 2.25", "1.234.567 | 2,5~2.500 | 2.5~2500.0"})
  void wideningUsesTheStoredNotationAndSkipsAmbiguousValues(
      String sampled, String later, String expected) throws IOException {
    SchemaFixture source = createSource("csv").mode("addNewColumnsWithTypeWidening");
    addValues(source, "1", sampled).resolveSchema();
    assertThat(readValues(addValues(source, "2", later).evolveSchema("2"), "2"))
        .isEqualTo(expected);
  }

  @Test
  void releasedSchemaLogKeepsItsTypes() throws IOException {
    SchemaFixture source = createSource("csv").addFile("1", "zip;day", "00123;14.03.2026");
    TestFiles.writeFile(
        source.getVersionFile(0),
        "v1",
        """
        {"dataSchemaJson":"{'type':'struct','fields':[\
        {'name':'zip','type':'integer','nullable':true,'metadata':{}},\
        {'name':'day','type':'string','nullable':true,'metadata':{}}]}",\
        "partitionSchemaJson":"{'type':'struct','fields':[]}"}\
        """
            .replace("'", "\\\""));
    assertRows(source.readRows("1"), "null|14.03.2026|{\"zip\":\"00123\",P}");
  }

  @Test
  void jsonNoticeNamesTheNestedPathAndIgnoresMalformedRecords() throws IOException {
    SchemaFixture source =
        createSource("json")
            .addFile(
                "1", "{'a b':[{'n':1}]}", "{'a b':[{'n':'cut'", "{'a b':[{'n':'n/a'},{'n':2}]}");
    assertThat(source.formatColumns()).startsWith("a b:array<struct<n:string>>");
    assertThat(notices)
        .extracting(notice -> notice.column() + " " + notice.line() + " " + notice.value())
        .containsExactly("`a b`.element.n 3 n/a");
  }

  @Test
  void jsonNumbersAreExactAndIndependentOfLocale() throws IOException {
    SchemaFixture source = createSource("json").option("locale", "de-DE");
    source.addFile("1", "{'v':2.500,'big':9007199254740993}", "{'big':1.5}").resolveSchema();
    source.addFile("2", "{'v':9007199254740993}", "{'v':'2.500'}");
    assertRows(
        source.readRows("1", "2"),
        "9007199254740993.0|2.5|null",
        "1.5|null|null",
        "null|null|{\"v\":9007199254740993,P}",
        "null|2500.0|null");
  }

  @Test
  void jsonDatePatternIsDetectedWithInferTimestamp() throws IOException {
    SchemaFixture source = createSource("json").option("inferTimestamp", "true");
    assertThat(readValues(source.addFile("1", "{'v':'14.03.2026 09:30'}"), "1"))
        .isEqualTo("2026-03-14T09:30:00Z");
  }

  private SchemaFixture createSource(String format) {
    Options options = Options.NONE.with("cloudFiles.format", format);
    return new SchemaFixture(FormatRegistry.of(options), root.resolve(format))
        .option("cloudFiles.format", format)
        .option("rowTag", "r")
        .inferTypes();
  }

  /** Writes the column {@code v}, as XML or as CSV with semicolons. */
  private static SchemaFixture addValues(SchemaFixture source, String name, String values) {
    boolean isXml = source.getPath("").getParent().endsWith("xml");
    String text =
        isXml
            ? "<rows><r><v>" + values.replace("~", "</v></r>\n<r><v>") + "</v></r></rows>"
            : "id;v\n1;" + values.replace("~", "\n1;");
    return source.addFile(name, text);
  }

  /** The values of {@code v}, with {@code R:} before a rescued one. */
  private static String readValues(SchemaFixture source, String name) throws IOException {
    return source.selectRows("v,_rescued_data", name).stream()
        .map(row ->
            switch (row.get(0)) {
              case null -> row.getString(1).replaceAll("\\{\"v\":\"(.*)\",P}", "R:$1");
              case java.sql.Timestamp time -> time.toInstant().toString();
              case Object value -> value.toString();
            })
        .collect(Collectors.joining("~"));
  }
}
