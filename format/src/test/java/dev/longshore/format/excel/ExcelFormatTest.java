package dev.longshore.format.excel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.ScanFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.poi.hssf.usermodel.HSSFFormulaEvaluator;
import org.apache.poi.hssf.usermodel.HSSFRow;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads workbooks that openpyxl, XlsxWriter and xlwt wrote. */
class ExcelFormatTest {
  @TempDir static Path samples;
  @TempDir Path directory;

  @BeforeAll
  static void writeWorkbooks() throws IOException, InterruptedException {
    ScanFixture.writeSamples("write_workbooks.py", samples);
  }

  /** A source with a header row and type inference, unless {@code options} say otherwise. */
  private ScanFixture createSource(String... options) throws IOException {
    Stream<String> defaults = Stream.of("headerRows=1", "cloudFiles.inferColumnTypes=true");
    return new ScanFixture(
        samples,
        directory,
        "excel",
        Stream.concat(defaults, Stream.of(options)).toArray(String[]::new));
  }

  private List<String> readRows(String name, String... options) throws IOException {
    return createSource(options).addBatch(name).readRows();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "openpyxl.xlsx", "openpyxl-1904.xlsx", "openpyxl-iso.xlsx", "xlsxwriter.xlsx",
        "xlsxwriter-1904.xlsx", "xlsxwriter-inline.xlsx", "xlsx-named.xls", "strict.xlsx",
        "xlwt.xls", "xlwt-1904.xls"
      })
  void everyWriterAndCalendarGivesTheSameRows(String name) throws IOException {
    ScanFixture source = createSource().addBatch(name);
    assertThat(source.formatColumns())
        .isEqualTo(
            "id:bigint,zip:string,price:double,paid:boolean,day:date,at:timestamp_ntz,"
                + "opens:string,note:string");
    assertThat(source.readRows())
        .containsExactlyInAnyOrder(
            "1|00123|1.1|true|2024-02-29|2024-03-10T02:30:15|07:30:00|a & <b> 日本|null",
            "3000000000|42|5.0|false|1904-01-02|1999-12-31T00:00|null| x |null");
  }

  @Test
  void defaultsGivePositionalStringColumns() throws IOException {
    ScanFixture source = new ScanFixture(samples, directory, "excel").addBatch("v1.xlsx");
    assertThat(source.formatColumns()).isEqualTo("_c0:string,_c1:string");
    assertThat(source.readRows()).containsExactlyInAnyOrder("id|day|null", "1|2024-01-01|null");
  }

  @Test
  void patternsFormatDatesThatBecomeText() throws IOException {
    ScanFixture source =
        createSource(
            "cloudFiles.inferColumnTypes=false",
            "dateFormat=dd.MM.yyyy",
            "timestampNTZFormat=yyyy/MM/dd HH:mm");
    assertThat(source.addBatch("xlwt.xls").readRows("price", "day", "at"))
        .containsExactlyInAnyOrder(
            "1.1|29.02.2024|2024/03/10 02:30", "5|02.01.1904|1999/12/31 00:00");
  }

  @Test
  void formulaGivesItsStoredResultOrIsRescued() throws IOException {
    assertThat(readRows("formulas.xlsx"))
        .containsExactlyInAnyOrder(
            "0.30000000000000004|x07|true|2024-02-29|null",
            "null|null|null|null|{\"sum\":\"#DIV/0!\"}",
            "null|null|null|null|{\"sum\":\"=A2*2\"}");
    assertThat(readRows("uncomputed.xlsx"))
        .containsExactlyInAnyOrder("1|2|null", "2|null|{\"b\":\"=A3*2\"}");
    assertThat(readRows("uncomputed.xls"))
        .containsExactlyInAnyOrder("1|2|null", "2|null|{\"b\":\"#UNCALCULATED\"}");
  }

  /** xlwt stores no results of formulas, so POI writes this file. */
  @Test
  void xlsFormulaGivesItsStoredResult() throws IOException {
    try (HSSFWorkbook workbook = new HSSFWorkbook()) {
      HSSFRow row = workbook.createSheet().createRow(0);
      List<String> formulas = List.of("1+1.5", "\"0\"&7", "1=1", "1/0", "\"\"");
      formulas.forEach(
          formula -> row.createCell(formulas.indexOf(formula)).setCellFormula(formula));
      HSSFFormulaEvaluator.evaluateAllFormulaCells(workbook);
      workbook.write(samples.resolve("formulas.xls").toFile());
    }
    assertThat(readRows("formulas.xls", "headerRows=0"))
        .containsExactly("2.5|07|true|null|{\"_c3\":\"#DIV/0!\"}");
  }

  @Test
  void decimalColumnIgnoresDigitsBeyondExcelPrecision() throws IOException {
    assertThat(readRows("formulas.xlsx", "cloudFiles.schemaHints=sum DECIMAL(5,2)"))
        .contains("0.30|x07|true|2024-02-29|null");
  }

  @Test
  void integerBeyondDoublePrecisionIsExact() throws IOException {
    assertThat(readRows("long-id.xlsx")).containsExactly("9007199254740993|2024-01-01|null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"errors.xlsx", "errors.xls"})
  void errorCellIsRescuedUnlessItIsTheNullValue(String name) throws IOException {
    assertThat(createSource().addBatch(name).formatColumns()).isEqualTo("a:bigint,b:string");
    assertThat(readRows(name))
        .containsExactlyInAnyOrder("1|x|null", "null|null|{\"a\":\"#N/A\",\"b\":\"#N/A\"}");
    assertThat(readRows(name, "nullValue=#N/A"))
        .containsExactlyInAnyOrder("1|x|null", "null|null|null");
  }

  @Test
  void errorCellWithoutRescueIsTextOrStopsTheRead() throws IOException {
    ScanFixture source = createSource().addBatch("errors.xlsx");
    assertThat(source.declareSchema("a STRING, b STRING").readRows())
        .containsExactlyInAnyOrder("1|x", "#N/A|#N/A");
    assertThatThrownBy(source.declareSchema("a INT, b STRING")::readRows)
        .hasMessageContainingAll("CF_BAD_RECORD", "errors.xlsx, sheet 'S', row 3", "#N/A");
    assertThat(source.declareSchema("a INT, b STRING, _corrupt_record STRING").readRows())
        .containsExactlyInAnyOrder("1|x|null", "null|#N/A|[\"#N/A\",\"#N/A\"]");
  }

  @Test
  void mergedBlockHasItsValueInTheFirstCell() throws IOException {
    assertThat(readRows("merged.xlsx"))
        .containsExactlyInAnyOrder("north|tokyo|null", "null|a\r\nb _x0041_|null");
  }

  @Test
  void phoneticGuideIsAppendedOnRequest() throws IOException {
    assertThat(readRows("phonetic.xlsx")).contains("north|tokyo|null");
    assertThat(readRows("phonetic.xlsx", "includePhoneticRuns=true"))
        .contains("north ノース|tokyo|null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sheets.xlsx", "sheets.xls"})
  void dataAddressSelectsSheets(String name) throws IOException {
    assertThatThrownBy(() -> readRows(name, "ignoreMissingSheet=true"))
        .hasMessageContainingAll("CF_EXCEL_SHEET_AMBIGUOUS", "'North', 'Blank', 'Q1'");
    assertThat(readRows(name, "dataAddress=A:XFD")).containsExactly("1|10|null");
    assertThat(readRows(name, "dataAddress=q1")).containsExactly("20.5|2|late|null");
    assertThat(readRows(name, "dataAddress=Q1!B:C", "sheetNameColumn=tab"))
        .containsExactly("Q1|2|late|null");
    assertThat(createSource("dataAddress=*").addBatch(name).formatColumns())
        .isEqualTo("_sheet_name:string,id:bigint,amount:double,note:string");
    assertThat(readRows(name, "dataAddress=*"))
        .containsExactlyInAnyOrder("North|1|10.0|null|null", "Q1|2|20.5|late|null");
    assertThat(readRows(name, "operation=listSheets"))
        .containsExactlyInAnyOrder("0|North", "1|Blank", "2|Q1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hidden.xlsx", "hidden.xls"})
  void blankAndHiddenSheetsNeedNoDataAddress(String name) throws IOException {
    assertThat(readRows(name)).containsExactly("1|null");
  }

  @Test
  void titleAboveHeaderFailsUntilRangeIsGiven() throws IOException {
    assertThatThrownBy(() -> readRows("title.xlsx"))
        .hasMessageContainingAll("CF_EXCEL_HEADER_AMBIGUOUS", "Sales report", "Bob's data!!A3");
    assertThat(readRows("title.xlsx", "dataAddress=Bob's data!!A3"))
        .containsExactlyInAnyOrder("1|a|null", "Total|null|null");
    assertThat(readRows("title.xlsx", "dataAddress='Bob''s data!'!$B$3:C4"))
        .containsExactly("1|a|null");
    assertThat(readRows("title.xlsx", "dataAddress=B4:B4", "headerRows=0"))
        .containsExactly("1|null");
  }

  @Test
  void blankAndDuplicateNamesKeepTheirValues() throws IOException {
    ScanFixture source = createSource("cloudFiles.inferColumnTypes=false").addBatch("names.xlsx");
    assertThat(source.formatColumns().replace(":string", "")).isEqualTo("_c0,a1,a2,2024,b,_c5");
    assertThat(source.readRows()).containsExactly("1|2|3|4|5|6|null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "sheets.xlsx | dataAddress=South | has no sheet 'South', only 'North', 'Blank', 'Q1'",
        "sheets.xls | dataAddress=Blank | has no data in Blank, but has some in row 1",
        "sheets.xlsx | dataAddress=*!H1:K9 | has no data in *!H1:K9",
        "second-sheet.xlsx | dataAddress=A:C | row 1 of the sheet 'Data'",
        "second-sheet.xls | dataAddress=A:C | has no data in A:C"
      })
  void emptyResultIsAnErrorUnlessIgnored(String name, String option, String expected)
      throws IOException {
    assertThatThrownBy(() -> readRows(name, option, "ignoreCorruptFiles=true"))
        .hasMessageContainingAll("CF_EXCEL_DATA_NOT_FOUND", name, expected);
    ScanFixture ignoring = createSource(option, "ignoreMissingSheet=true").declareSchema("id INT");
    assertThat(ignoring.addBatch(name).readRows()).isEmpty();
  }

  @Test
  void blankWorkbookHasNoRows() throws IOException {
    assertThat(createSource().addBatch("blank.xlsx", "v1.xlsx").readRows())
        .containsExactly("1|2024-01-01|null");
  }

  @Test
  void newColumnsEvolveSchema() throws IOException {
    ScanFixture source = createSource().addBatch("v1.xlsx");
    assertThat(source.formatColumns()).isEqualTo("id:bigint,day:date");
    assertThatThrownBy(source.addBatch("v2.xlsx")::readRows)
        .hasMessageContainingAll("NEW_FIELDS_IN_FILE", "[note]");
    assertThat(source.evolveSchema().readRows()).containsExactly("2|2024-01-01|new|null");
    assertThatThrownBy(source.addBatch("v4.xlsx")::readRows).hasMessageContaining("_c2");
    assertThat(source.evolveSchema().readRows()).containsExactly("4|2024-01-01|null|unnamed|null");
  }

  @Test
  void valuesOfOtherTypesAreRescued() throws IOException {
    ScanFixture source = createSource("cloudFiles.schemaEvolutionMode=rescue").addBatch("v1.xlsx");
    assertThat(source.readRows()).hasSize(1);
    assertThat(source.addBatch("v2.xlsx", "v3.xlsx").readRows())
        .containsExactlyInAnyOrder(
            "2|2024-01-01|{\"note\":\"new\"}",
            "null|null|{\"id\":2.5,\"day\":\"2024-01-01T12:00:00\"}",
            "null|null|{\"id\":\"007\",\"day\":45000}");
  }

  @Test
  void widerValuesWidenTypes() throws IOException {
    ScanFixture source =
        createSource("cloudFiles.schemaEvolutionMode=addNewColumnsWithTypeWidening");
    assertThat(source.addBatch("v1.xlsx").readRows()).hasSize(1);
    assertThatThrownBy(source.addBatch("v3.xlsx")::readRows).hasMessageContaining("NEW_TYPE");
    assertThat(source.evolveSchema().formatColumns())
        .isEqualTo("id:decimal(21,1),day:timestamp_ntz");
    assertThat(source.readRows())
        .containsExactlyInAnyOrder(
            "2.5|2024-01-01T12:00|null", "null|null|{\"id\":\"007\",\"day\":45000}");
  }

  @Test
  void declaredSchemaSelectsByNameOrRenamesByPosition() throws IOException {
    ScanFixture source = createSource().addBatch("xlsxwriter.xlsx");
    assertThat(source.declareSchema("price FLOAT, zip INT").readRows())
        .containsExactlyInAnyOrder("1.1|123", "5.0|42");
    source.addBatch("v1.xlsx");
    assertThat(source.declareSchema("key INT, created DATE").readRows())
        .containsExactly("1|2024-01-01");
    assertThatThrownBy(source.declareSchema("key INT")::readRows)
        .hasMessageContaining("a value after the last column of the schema");
  }

  @Test
  void readsWorkbooksInAnArchive() throws IOException {
    assertThat(createSource().addBatch("workbooks.zip").readRows("zip"))
        .containsExactlyInAnyOrder(
            "openpyxl.xlsx:00123", "openpyxl.xlsx:42", "xlwt.xls:00123", "xlwt.xls:42");
  }

  @ParameterizedTest
  @ValueSource(strings = {"xlsxwriter.xlsx", "xlwt.xls"})
  void truncatedWorkbookIsCorrupt(String name) throws IOException {
    for (int length = 3; length < Files.size(samples.resolve(name)) - 512; length += 499) {
      int truncatedLength = length;
      ScanFixture source = createSource().declareSchema("id BIGINT");
      source.addFile(name, bytes -> Arrays.copyOf(bytes, truncatedLength));
      assertThatThrownBy(source::readRows, "length %d", length)
          .hasMessageContaining("CF_FILE_CORRUPT");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "html.xls | CF_FILE_CORRUPT | neither an .xlsx nor an .xls",
        "malformed.xlsx | CF_FILE_CORRUPT | sheet1.xml, the XML is malformed",
        "entity.xlsx | CF_FILE_CORRUPT | sharedStrings.xml",
        "long-value.xlsx | CF_FILE_CORRUPT | a value is longer than",
        "deep.xlsx | CF_FILE_CORRUPT | nested more than 100 deep",
        "encrypted.xlsx | CF_FILE_UNSUPPORTED | it is encrypted",
        "excel95.xls | CF_FILE_UNSUPPORTED | Excel 95"
      })
  void invalidWorkbookFailsWithItsCause(String name, String errorClass, String expected)
      throws IOException {
    assertThatThrownBy(createSource().declareSchema("id INT").addBatch(name)::readRows)
        .hasMessageContainingAll(errorClass, name, expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"dataAddress=S!D9:A1", "dataAddress=A1:", "header=false", "dateFormat=yyyy XXX"})
  void invalidOptionFailsBeforeAnyRead(String option) {
    assertThatThrownBy(() -> createSource(option).formatColumns())
        .hasMessageContainingAll("CF_INVALID_OPTION_VALUE", option.split("=")[0]);
  }
}
