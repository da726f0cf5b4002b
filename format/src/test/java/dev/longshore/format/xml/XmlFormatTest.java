package dev.longshore.format.xml;

import static dev.longshore.format.TestRows.assertRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.CorruptFileException;
import dev.longshore.format.TestFiles;
import dev.longshore.format.TestRows;
import dev.longshore.format.schema.SchemaFixture;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class XmlFormatTest {
  private SchemaFixture source;

  @BeforeEach
  void createSourceDirectory(@TempDir Path root) {
    source = new SchemaFixture(new XmlFormat(), root).option("rowTag", "r");
  }

  @Test
  void inferenceDefaultsToStringsWhereLossless() throws IOException {
    source.addFile(
        "f", "<r id='1'><n>007</n><in><k>a &amp; b</k></in><t>x</t><t>y</t><p unit='kg'>5</p></r>");

    assertThat(source.formatColumns())
        .isEqualTo(
            "_id:string,in:string,n:string,p:struct<_VALUE:string,_unit:string>,t:array<string>,_rescued_data:string");
    assertRows(source.readRows("f"), "1|<k>a &amp; b</k>|007|{5|kg}|[x|y]|null");
  }

  @Test
  void inferenceMergesTextIntoStructsAndScalarsIntoArrays() throws IOException {
    source
        .inferTypes()
        .addFile("1", "<r><p>5</p><t>1</t><zip>007</zip></r>")
        .addFile("2", "<r><p unit='kg'>2.5</p><t>2</t><t>3</t></r>");
    assertRows(source.readRows("1", "2"), "{5.0|null}|[1]|007|null", "{2.5|kg}|[2|3]|null|null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          n INT ~ <n>1</n><z a='2'><y>3</y></z> ~ 1|{"z":{"_a":"2","y":"3"},P}
          n INT ~ <N>1</N>loose ~ null|{"N":"1","_VALUE":"loose",P}
          n DOUBLE ~ <n>12abc</n> ~ null|{"n":"12abc",P}
          n INT ~ <n>1</n><n>2</n> ~ null|{"n":["1","2"],P}
          n INT ~ <n unit='kg'>1</n> ~ 1|{"n":{"_unit":"kg"},P}
          n INT ~ <n><k>1</k></n> ~ null|{"n":{"k":"1"},P}
          s STRUCT<k:INT,j:INT> ~ <s><k>1</k><j>x</j><z/></s> ~ {1|null}|{"s":{"j":"x","z":""},P}
          xs ARRAY<INT> ~ <xs>1</xs><xs>x</xs> ~ null|{"xs":["1","x"],P}
          xs ARRAY<STRUCT<k:INT>> ~ <xs k='0'/><xs><k>1</k></xs> ~ [{null}|{1}]|{"xs":[{"_k":"0"},{}],P}
          m MAP<STRING,INT> ~ <m><a>1</a><a>2</a></m> ~ null|{"m":{"a":["1","2"]},P}
          v VARIANT ~ <v id='1'><zip>007</zip></v> ~ {"_id":1,"zip":"007"}|null
          """)
  void readRescuesMismatchedAndUnknownValues(String schema, String content, String row)
      throws IOException {
    assertRows(
        source
            .declareSchema(schema)
            .mode("rescue")
            .addFile("f", "<r>" + content + "</r>")
            .readRows("f"),
        row);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<r><n>2</x></r>",
        "<r><n>a & b</n></r>",
        "<r><n>2</n>",
        "<r a='1><n>2</n></r>",
        "<r><!-- </r>",
        "<r><n>&secret;</n></r>"
      })
  void malformedRowIsKeptAsTextAndAdjacentRowsAreRead(String malformed) throws IOException {
    source.declareSchema("n INT, _corrupt_record STRING");
    source.addFile(
        "f",
        "<!DOCTYPE all [<!ENTITY secret '2'>]><all><r><n>1</n></r>"
            + malformed
            + "<r><n>3</n></r></all>");
    assertRows(source.readRows("f"), "1|null", "null|" + malformed, "3|null");
  }

  @Test
  void inferredColumnRescuesInexactValues() throws IOException {
    source
        .inferTypes()
        .addFile("0", "<r zip='12345'><s><x>1.5</x></s><b>true</b></r>")
        .resolveSchema();
    source.addFile("1", "<r zip='00123'><s><x>9007199254740993</x></s><b>1</b></r>");
    assertRows(
        source.readRows("1"),
        "null|null|{null}|{\"_zip\":\"00123\",\"s\":{\"x\":\"9007199254740993\"},\"b\":\"1\",P}");
  }

  @Test
  void detectedFormatsApplyToLaterFiles() throws IOException {
    source
        .inferTypes()
        .addFile("0", "<r><day>25/03/2026</day><s><x>1.234,50</x></s></r>")
        .resolveSchema();
    source.addFile("1", "<r><day>03/04/2026</day><s><x>2.500</x></s></r>");
    assertRows(source.readRows("0", "1"), "2026-03-25|{1234.5}|null", "2026-04-03|{2500.0}|null");
  }

  @Test
  void exactNameTakesPrecedenceOverCaseVariant() throws IOException {
    source.declareSchema("n INT").addFile("f", "<r><N>1</N><n>2</n></r>", "<r><N>3</N></r>");
    assertRows(source.readRows("f"), "2", "3");
  }

  @Test
  void parseModeSelectsBadRecordAction() throws IOException {
    source
        .declareSchema("n INT")
        .addFile("f", "<all>", "<r><n>1</n></r>", "<r><n>x</n></r>", "<r><n></r>", "</all>");

    assertThatThrownBy(() -> source.readRows("f"))
        .hasMessageContainingAll("in/f, line 3", "field n", "rescuedDataColumn");
    assertRows(source.option("mode", "PERMISSIVE").readRows("f"), "1", "null", "null");
    assertRows(source.option("mode", "DROPMALFORMED").readRows("f"), "1");
    assertThatThrownBy(() -> source.option("mode", "FAILFAST").mode("rescue").readRows("f"))
        .hasMessageContainingAll("line 4", "well-formed");
    assertRows(
        source.option("mode", "PERMISSIVE").readRows("f"),
        "1|null",
        "null|{\"n\":\"x\",P}",
        "null|{\"_corrupt_record\":\"<r><n></r>\",P}");
    assertThat(source.option("badRecordsPath", "/unused").readRows("f")).hasSize(2);
    assertThat(source.getBadRecords()).containsExactly("<r><n></r>");
  }

  @Test
  void nestedFieldsEvolveEvenInAnElementThatAppearsOnce() throws IOException {
    source
        .inferTypes()
        .addFile("0", "<r><l><k>1</k></l><l><k>2</k></l><s><k>1</k></s></r>")
        .resolveSchema();
    source.addFile("1", "<r><l><j>x</j></l><s>true</s></r>");

    assertThatThrownBy(() -> source.selectRows("", "1"))
        .hasMessage("NEW_FIELDS {\"l\":[{\"j\":\"x\"}],\"s\":{\"_VALUE\":\"true\"}}");
    assertRows(source.evolveSchema("1").readRows("1"), "[{null|x}]|{null|true}|null");
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8, '', \uFEFF",
    "ISO-8859-1, ISO-8859-1, ''",
    "UTF-16LE, utf-16, \uFEFF",
    "UTF-16BE, UTF-16, ''",
    "UTF-8, utf-16, ''"
  })
  void readUsesByteOrderMarkOrDeclaredEncoding(String actual, String declared, String mark)
      throws IOException {
    String head =
        declared.isEmpty() ? "" : "<?xml version=\"1.0\" encoding=\"%s\"?>\r\n".formatted(declared);
    TestFiles.writeFile(
        source.getPath("f"),
        (Objects.toString(mark, "") + head + "<r><s>café</s></r>").getBytes(actual));
    assertRows(
        source.addFile("plain", "<r><s>é</s></r>").readRows("f", "plain"), "café|null", "é|null");
  }

  @Test
  void invalidBytesAreEscapedInCorruptRecord() throws IOException {
    TestFiles.writeFile(source.getPath("f"), "<r>é</r>".getBytes(StandardCharsets.ISO_8859_1));
    assertRows(
        source.declareSchema("_VALUE STRING, _corrupt_record STRING").readRows("f"),
        "null|<r>\\xE9</r>");
  }

  @Test
  void readRejectsCorruptFileAndNamesCause() {
    source.declareSchema("n STRING").option("maxRecordSize", "100k");
    Map.of(
            "{\"n\":1}",
            "not XML",
            "<all><n>1</n></r></all>",
            "never started",
            "<all><!-- <r><n>1</n></r>",
            "never closed",
            "<?xml version='1.0' encoding='martian'?><r/>",
            "unknown encoding",
            "<r>" + "<a>".repeat(600) + "</a>".repeat(600) + "</r>",
            "500 levels",
            "<r><n>" + "x".repeat(200_000) + "</n></r>",
            "maxRecordSize")
        .forEach((content, cause) ->
            assertThatThrownBy(() -> source.addFile("f", content).readRows("f"))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining(cause));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          <all><row><n>1</n></row></all> ~ data under the name n ~ all, row, n
          <all><row k='1'/></all>        ~ data under the name k ~ all, row
          <all><R><z>1</z></R></all>     ~ <R>                   ~ all, R, z
          <x:r><z>1</z></x:r>            ~ <x:r>                 ~ x:r, z
          """)
  void readRejectsFileWithDifferentRowTag(String content, String evidence, String elements) {
    assertThatThrownBy(
            () -> source.declareSchema("n INT, _k INT").addFile("f", content).readRows("f"))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageContainingAll(
            "no element <r>", "it has " + evidence, "rowTag", "the first are " + elements);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<all/>",
        "<all k='7'></all>",
        "<all><made>today</made><rows/></all>",
        "<!DOCTYPE all [<!-- it's --><!ENTITY e '<n>'>]><all></all>"
      })
  void fileWithoutRowsReturnsNoRows(String content) throws IOException {
    assertThat(source.declareSchema("n INT, _k INT").addFile("f", content).readRows("f")).isEmpty();
  }

  @Test
  void truncatedFileEndsInCorruptRecord() throws IOException {
    String whole = "<all v='1'><day><r><n>1</n></r></day><none/><day><r><n>2</n></r></day></all>";
    source.declareSchema("n INT, _corrupt_record STRING");
    for (int end = 1; end < whole.lastIndexOf('<'); end++) {
      String truncated = whole.substring(0, end);
      assertThat(source.addFile("f", truncated).readRows("f"))
          .as(truncated)
          .anyMatch(row -> !row.isNullAt(1));
    }
    assertRows(source.addFile("f", whole).readRows("f"), "1|null", "2|null");
    source.addFile("f", "<all><r><n>1</n></r>");
    assertRows(source.readRows("f"), "1|null", "null|<all>");
    assertThatThrownBy(() -> source.declareSchema("n INT").readRows("f"))
        .hasMessageContaining("truncated before the end of <all>");
  }

  @Test
  void unterminatedQuoteInDeclarationSkipsNoRow() throws IOException {
    assertRows(
        source
            .declareSchema("n STRING")
            .addFile("f", "<!DOCTYPE it's><all><r><n>1</n></r><r><n>o'clock</n></r></all>")
            .readRows("f"),
        "1",
        "o'clock");
  }

  @Test
  void inferenceEnforcesMaxColumns() {
    assertThatThrownBy(
            source.option("maxColumns", "2").addFile("f", "<r><a/><b/><c/></r>")::resolveSchema)
        .hasMessageContainingAll("in/f", "maxColumns");
  }

  @Test
  void rowRejectedByXsdIsCorruptRecord(@TempDir Path directory) throws IOException {
    Path xsd =
        TestFiles.writeFile(
            directory.resolve("r.xsd"),
            "<s:schema xmlns:s='http://www.w3.org/2001/XMLSchema'><s:element name='r' type='s:int'/></s:schema>");
    source
        .declareSchema("_VALUE STRING, _corrupt_record STRING")
        .addFile("f", "<all><r>1</r><r>x</r></all>");

    assertRows(
        source.option("rowValidationXSDPath", xsd.toString()).readRows("f"),
        "1|null",
        "null|<r>x</r>");
    assertThatThrownBy(source.option("rowValidationXSDPath", xsd + ".missing")::resolveSchema)
        .hasMessageContaining("rowValidationXSDPath");
  }

  @Test
  void mutatedFileKeepsAllValuesOrFails() throws IOException {
    Random random = new Random(11);
    String[] insertions = {
      "<",
      ">",
      "&",
      "'",
      "</a>",
      "<a>",
      "<r>",
      "</r>",
      "<!--",
      "<![CDATA[",
      "<?",
      "<A>",
      "/",
      "<b k='v'/>"
    };
    source.declareSchema("_k STRING, a STRING, b STRUCT<c:STRING>").mode("rescue");
    for (int round = 0; round < 200; round++) {
      String inside = "<a>v1</a><b><c>v2</c><d>v3</d></b><a>v4</a>";
      int at =
          inside.indexOf(random.nextBoolean() ? '<' : '>', random.nextInt(inside.length() - 4));
      String mutated =
          inside.substring(0, at)
              + insertions[random.nextInt(insertions.length)]
              + inside.substring(at);
      source.addFile("f", "<all><r k='v0'>" + mutated + "</r><r k='v5'/></all>");
      try {
        assertThat(
                source.readRows("f").stream()
                    .map(TestRows::formatRow)
                    .collect(Collectors.joining()))
            .as(mutated)
            .contains("v0", "v1", "v2", "v3", "v4", "v5");
      } catch (CorruptFileException rejected) {
        assertThat(rejected).as(mutated).hasMessageContaining("line 1");
      }
    }
  }
}
