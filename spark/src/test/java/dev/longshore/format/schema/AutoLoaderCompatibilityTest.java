package dev.longshore.format.schema;

import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.format.schema.StreamSchemaFixture.RESCUE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.TestFiles;
import dev.longshore.spark.TestSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Auto Loader's behaviour, example by example, through the real source. */
class AutoLoaderCompatibilityTest {
  private static final String FIRST = "{\"n\":7,\"a\":{\"k\":1}}";
  private static final String WITH_TIER = "{\"n\":8,\"tier\":\"gold\"}";

  private Path root;
  private StreamSchemaFixture json;
  private StreamSchemaFixture csv;

  @BeforeEach
  void createFixtures(@TempDir Path temporary) {
    root = temporary;
    json = new StreamSchemaFixture("json", root);
    csv = new StreamSchemaFixture("CSV", root);
  }

  @Test
  void jsonIsStringsInOrderOfNameAndANewFieldStopsTheStreamOnce() throws Exception {
    assertThat(json.addFile(FIRST).formatColumns()).isEqualTo("a:string,n:string" + RESCUE);
    assertThat(json.runStream()).containsExactly("{\"k\":1}|7|null");

    StreamingQueryException failure = json.addFile(WITH_TIER).runExpectingFailure();

    assertThat(failure)
        .hasMessageContainingAll(
            "[STREAM_FAILED]",
            "[UNKNOWN_FIELD_EXCEPTION.NEW_FIELDS_IN_RECORD_WITH_FILE_PATH]",
            "{\"tier\":\"gold\"}",
            "automatic retry: true",
            "KD003");
    assertThat(failure.toString()).contains("UnknownFieldException");
    assertThat(json.getVersionFile(1)).content().contains("tier");
    assertThat(json.formatColumns()).isEqualTo("a:string,n:string,tier:string" + RESCUE);
    assertThat(json.runStream()).containsExactly("null|8|gold|null");
  }

  @Test
  void typedJsonRescuesAValueOfAnotherType() throws Exception {
    assertThat(json.inferTypes().addFile(FIRST).storeInferredSchema().formatColumns())
        .isEqualTo("a:struct<k:bigint>,n:bigint" + RESCUE);
    assertThat(json.addFile("{\"n\":\"seven\",\"a\":{\"k\":2}}").runStream())
        .containsExactly("{2}|null|{\"n\":\"seven\",P}");
  }

  @Test
  void rescueModeKeepsANewFieldAndTheSchema() throws Exception {
    json.mode("rescue").addFile(FIRST).storeInferredSchema();
    assertThat(json.addFile(WITH_TIER).runStream()).containsExactly("null|8|{\"tier\":\"gold\",P}");
    assertThat(json.getVersionFile(1)).doesNotExist();
  }

  @Test
  void failOnNewColumnsFailsOnEveryRunUntilAHintAddsTheColumn() throws Exception {
    json.mode("failOnNewColumns").addFile(FIRST).storeInferredSchema().addFile(WITH_TIER);
    assertThat(List.of(json.runExpectingFailure(), json.runExpectingFailure()))
        .allSatisfy(failure ->
            assertThat(failure)
                .hasMessageContainingAll("[UNKNOWN_FIELD_EXCEPTION.", "automatic retry: false"));
    assertThat(json.getVersionFile(1)).doesNotExist();
    assertThat(json.hints("tier STRING").runStream()).containsExactly("null|8|gold|null");
  }

  @Test
  void modeNoneDropsANewFieldAndHasNoRescueColumn() throws Exception {
    assertThat(
            json.mode("none").addFile(FIRST).storeInferredSchema().addFile(WITH_TIER).runStream())
        .containsExactly("null|8");
  }

  @Test
  void otherCaseIsRescuedUnlessTheReaderIgnoresCase() throws Exception {
    assertThat(json.addFile(FIRST).storeInferredSchema().addFile("{\"N\":9}").runStream())
        .containsExactly("null|null|{\"N\":9,P}");
    assertThat(json.option("readerCaseSensitive", "false").addFile("{\"N\":9}").runStream())
        .containsExactly("null|9|null");
  }

  @Test
  void nestedRescuePreservesPathAndSiblingFields() throws Exception {
    json.inferTypes().mode("rescue").addFile(FIRST).storeInferredSchema();
    assertThat(json.addFile("{\"n\":1,\"a\":{\"k\":3,\"z\":true}}").runStream())
        .containsExactly("{3}|1|{\"a\":{\"z\":true},P}");
  }

  @Test
  void eachCsvFileIsReadByItsOwnHeader() throws Exception {
    csv.addFile("id,town", "1,Oslo").addFile("town,id,zip", "Rome,2,001");
    assertThat(csv.runStream()).containsExactlyInAnyOrder("1|Oslo|null|null", "2|Rome|001|null");
  }

  @Test
  void failfastDoesNotFailOnAValueThatIsRescued() throws Exception {
    csv.hints("id INT").option("mode", "FAILFAST").addFile("id,town", "x9,Bern");
    assertThat(csv.runStream()).containsExactly("null|Bern|{\"id\":\"x9\",P}");
  }

  @Test
  void typeMismatchWithoutRescueFailsUnlessModeIsSet() throws Exception {
    csv.declareSchema("id INT, town STRING").option("header", "true").addFile("id,town", "x9,Bern");
    assertThat(csv.runExpectingFailure())
        .hasMessageContainingAll("f0.CSV", "line 2", "x9", "rescuedDataColumn");
    assertThat(csv.option("mode", "PERMISSIVE").runStream()).containsExactly("null|Bern");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DECIMAL(8,2)", "DOUBLE"})
  void decimalCommaIsNotParsedAsGroupingSeparator(String type) throws Exception {
    csv.option("sep", ";").hints("amt " + type).addFile("amt", "3,75");
    assertThat(csv.runStream()).containsExactly("null|{\"amt\":\"3,75\",P}");
  }

  @Test
  void largeNumberIsRescuedOrWidensItsColumn() throws Exception {
    csv.inferTypes().addFile("id", "1").storeInferredSchema();
    assertThat(csv.addFile("id", "5000000000").runStream())
        .containsExactly("null|{\"id\":\"5000000000\",P}");

    csv.mode("addNewColumnsWithTypeWidening").addFile("id", "5000000000");

    assertThat(csv.runExpectingFailure())
        .hasMessageContaining("[UNKNOWN_FIELD_EXCEPTION.NEW_TYPE_FOR_FIELDS_IN_");
    assertThat(csv.formatColumns()).isEqualTo("id:bigint" + RESCUE);
    assertThat(csv.runStream()).containsExactly("5000000000|null");
  }

  @Test
  void hintAddsTheCorruptRecordColumn() throws Exception {
    json.hints("n INT, _corrupt_record STRING").addFile("{\"n\":1");
    assertThat(json.runStream()).containsExactly("null|{\"n\":1|null");
  }

  @Test
  void newPartitionKeyIsReadOnlyIfListed() throws Exception {
    json.addFileIn("d=5", "{\"n\":1}").loadStream();
    assertThat(json.addFileIn("d=6/h=2", "{\"n\":2}").formatColumns())
        .isEqualTo("n:string,d:string" + RESCUE);
    assertThat(json.option("cloudFiles.partitionColumns", "d,h").runStream())
        .containsExactlyInAnyOrder("1|5|null|null", "2|6|2|null");
  }

  @Test
  void hintsApplyInsideStructsArraysAndMaps() throws Exception {
    json.inferTypes()
        .hints(
            "buyer.born DATE, xs.element INT, lines.element.sku INT, attrs MAP<STRING,STRING>, later INT");
    json.addFile(
        "{\"buyer\":{\"born\":\"2001-02-03\",\"id\":1},\"xs\":[1],\"lines\":[{\"sku\":2}],\"attrs\":{\"k\":3}}");

    assertThat(json.formatColumns())
        .isEqualTo(
            "attrs:map<string,string>,buyer:struct<born:date,id:bigint>,lines:array<struct<sku:int>>,xs:array<int>,later:int"
                + RESCUE);
    assertThat(
            json.storeInferredSchema()
                .addFile("{\"later\":4,\"attrs\":{\"new\":5},\"buyer\":{\"born\":\"2001-02-03\"}}")
                .runStream("later", "attrs.new", "buyer"))
        .containsExactly("4|5|{2001-02-03|null}");
  }

  @Test
  void declaredSchemaAddsRescueColumnWithoutFilePath() throws Exception {
    String key = "spark.databricks.sql.rescuedDataColumn.filePath.enabled";
    json.declareSchema("n INT").option("cloudFiles.rescuedDataColumn", "rest").addFile(WITH_TIER);
    TestSpark.getSession().conf().set(key, "false");
    try {
      assertThat(json.runStream("n", "rest")).containsExactly("8|{\"tier\":\"gold\"}");
    } finally {
      TestSpark.getSession().conf().unset(key);
    }
  }

  @Test
  void headerIsOnWhenInferringAndOffWithADeclaredSchema() throws Exception {
    assertThat(csv.option("inferSchema", "true").addFile("id", "1").formatColumns())
        .isEqualTo("id:string" + RESCUE);
    assertThat(csv.declareSchema("x STRING").runStream()).containsExactlyInAnyOrder("id", "1");
  }

  @Test
  void csvSkipsRowsAndRescuesBlankHeadersAndExtraValues() throws Exception {
    csv.declareSchema("id INT").mode("rescue").option("header", "true").option("skipRows", "2");
    assertThat(csv.addFile("Report", "", ",id", "0,1,x").runStream())
        .containsExactly("1|{\"_c0\":\"0\",\"_c2\":\"x\",P}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"failOnUnknownFields | id,tier | 1,gold", "failOnWidenedFields | id | 5000000000"})
  void csvFailOptionsOverrideRescue(String option, String header, String row) {
    csv.declareSchema("id INT").mode("rescue").option("header", "true").option(option, "true");
    assertThat(csv.addFile(header, row).runExpectingFailure()).hasMessageContaining("f0.CSV");
  }

  @Test
  void inferenceOptionsRequireInferColumnTypes() {
    String record = "{\"at\":\"2024-01-02T03:04:05Z\",\"x\":1.25}";
    json.option("inferTimestamp", "true").option("prefersDecimal", "true").addFile(record);
    assertThat(json.formatColumns()).isEqualTo("at:string,x:string" + RESCUE);
    json.option("cloudFiles.schemaLocation", root.resolve("afresh").toString());
    assertThat(json.inferTypes().formatColumns()).isEqualTo("at:timestamp,x:decimal(3,2)" + RESCUE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "csv", "xml"})
  void singleVariantColumnHoldsTheWholeRecord(String format) throws Exception {
    StreamSchemaFixture source =
        new StreamSchemaFixture(format, root).option("rowTag", "row").addSelect("1 n, 'gold' tier");
    assertThat(source.option("singleVariantColumn", "v").option("header", "true").formatColumns())
        .isEqualTo("v:variant");
    assertThat(source.runStream("to_json(v)")).containsExactly("{\"n\":1,\"tier\":\"gold\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "text | value:string",
        "binaryFile | path:string,modificationTime:timestamp,length:bigint,content:binary"
      })
  void fixedFormatsNeedNoSchemaLocation(String format, String columns) throws Exception {
    TestFiles.writeFile(root.resolve("in/d=5/f"), "x");
    Dataset<Row> stream = TestSpark.newStreamReader(format).load(root.resolve("in").toString());
    assertThat(SchemaFixture.formatColumns(stream.schema())).isEqualTo(columns + ",d:string");
    assertRows(
        TestSpark.runAvailableNow(
            stream.selectExpr(format.equals("text") ? "value" : "trim('\n', string(content))", "d"),
            root.resolve("checkpoint")),
        "x|5");
  }

  @Test
  void schemaLogOfAutoLoaderIsOpenedAndExtended() throws Exception {
    String field =
        "{'name':'n','type':'long','nullable':true,'metadata':{'spark.sql.cloudFiles.note':'x'}}";
    String struct = "\"{'type':'struct','fields':[%s]}\"";
    String stored =
        "{\"dataSchemaJson\":%s,\"partitionSchemaJson\":%s,\"unknownMember\":1}"
            .formatted(struct.formatted(field), struct.formatted(""));
    TestFiles.writeFile(json.getVersionFile(9), "v1", "{}");
    TestFiles.writeFile(json.getVersionFile(10), "v1", stored.replace("'", "\\\""));
    TestFiles.writeFile(json.getVersionFile(0).resolveSibling("__tmp_path_dir/.11.tmp"), "v1");

    assertThat(json.addFile(WITH_TIER).runExpectingFailure())
        .hasMessageContaining("[UNKNOWN_FIELD_EXCEPTION.");
    assertThat(json.getVersionFile(11)).exists();
    assertThat(json.runStream()).containsExactly("8|gold|null");
  }

  @Test
  void loadReportsMissingFilesAndOptions() {
    String directory = root.resolve("in").toString();
    assertThatThrownBy(json::loadStream)
        .hasMessageContainingAll("[CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE]", "declare a schema");
    assertThatThrownBy(() -> TestSpark.newStreamReader("parquet").load(directory))
        .hasMessageContainingAll(
            "[CLOUDFILES_SCHEMA_LOCATION_REQUIRED]", "cloudFiles.schemaLocation");
    assertThatThrownBy(() -> TestSpark.newStreamReader("xml").load(directory))
        .hasMessageContainingAll("[XML_ROW_TAG_MISSING]", "rowTag");
    assertThatThrownBy(json.mode("grow")::loadStream)
        .hasMessageContainingAll("[CF_INVALID_SCHEMA_EVOLUTION_MODE]", "addNewColumns");
  }

  @Test
  void unwritableSchemaLocationFailsWithOptionName() {
    Path file = TestFiles.writeFile(root.resolve("file"), "not a directory");
    assertThatThrownBy(
            json.addFile(FIRST).option("cloudFiles.schemaLocation", file.toString())::loadStream)
        .hasMessageContainingAll("[CF_FAILED_TO_WRITE_TO_SCHEMA_LOG]", "cloudFiles.schemaLocation");
  }
}
