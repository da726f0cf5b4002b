package dev.longshore.format.xml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.format.TestRows;
import dev.longshore.format.schema.SchemaFixture;
import dev.longshore.spark.TestSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On clean data, schemas and rows are those of Spark's own reader. */
class XmlSparkCompatibilityTest {
  private static final String[] TEXTS = {
    "Oslo", " a &amp; b ", "<![CDATA[</row>]]>", "<!-- <row> -->é€", "", "n/a"
  };

  private SchemaFixture source;

  @BeforeEach
  void createSourceDirectory(@TempDir Path root) {
    source =
        TestSpark.newSourceDirectory(new XmlFormat(), root)
            .option("rowTag", "row")
            .mode("rescue")
            .inferTypes();
  }

  private static String generateRow(Random random) {
    List<String> parts = new ArrayList<>();
    parts.add("<n>%d</n>".formatted(random.nextLong()));
    parts.add(
        "<x>%s</x>"
            .formatted(random.nextBoolean() ? random.nextInt(99) : random.nextGaussian() * 1e9));
    parts.add("<dc:flag>%b</dc:flag>".formatted(random.nextBoolean()));
    parts.add("<day>2024-02-%02d</day>".formatted(1 + random.nextInt(29)));
    parts.add("<at>2024-02-03T04:05:%02d.5+01:00</at>".formatted(random.nextInt(60)));
    parts.add("<s>%s</s>".formatted(TEXTS[random.nextInt(TEXTS.length)]));
    parts.add("<price unit='a>b'>%d.5</price>".formatted(random.nextInt(99)));
    parts.add("<link href='/x'/>");
    parts.add("<rows><row><k>1</k></row></rows>");
    parts.add("<tag>t%d</tag>".formatted(random.nextInt(9)).repeat(random.nextInt(3)));
    parts.add(
        "<line no='1'>\n <sku>%d</sku>\n</line>"
            .formatted(random.nextInt(9))
            .repeat(random.nextInt(3)));
    Collections.shuffle(parts, random);
    return "<row id=\"%d\">%s</row>"
        .formatted(
            random.nextInt(999), String.join("\n", parts.subList(random.nextInt(4), parts.size())));
  }

  private void assertSameRows(Dataset<Row> spark) throws IOException {
    assertThat(source.readRows("f").stream().map(TestRows::formatRow))
        .containsExactlyInAnyOrderElementsOf(
            spark.collectAsList().stream().map(row -> TestRows.formatRow(row) + "|null").toList());
  }

  private DataFrameReader createSparkReader() {
    return TestSpark.getSession().read().format("xml").option("rowTag", "row");
  }

  @ParameterizedTest
  @CsvSource({
    "unused, ''",
    "attributePrefix, @",
    "valueTag, text",
    "excludeAttribute, true",
    "ignoreNamespace, true",
    "ignoreSurroundingSpaces, false",
    "nullValue, n/a"
  })
  void inferredSchemaAndRowsMatchSpark(String option, String value) throws IOException {
    Random random = new Random(option.hashCode());
    String rows =
        Stream.generate(() -> generateRow(random)).limit(200).collect(Collectors.joining("\n"));
    source
        .option(option, value)
        .addFile(
            "f", "<?xml version='1.0'?>", "<all xmlns:dc='urn:dc'><!-- <row/> -->", rows, "</all>");
    Dataset<Row> spark =
        createSparkReader().option(option, value).load(source.getPath("f").toString());

    assertThat(source.resolveSchema().data()).isEqualTo(spark.schema());
    assertSameRows(spark);
  }

  @Test
  void declaredTypesAreReadAsInSpark() throws IOException {
    String schema =
        "b BYTE, i INT, f FLOAT, d DECIMAL(5,2), flag BOOLEAN, day DATE, local TIMESTAMP_NTZ, m MAP<STRING,INT>, raw STRING, xs_any ARRAY<STRING>";
    source.declareSchema(schema).option("dateFormat", "dd.MM.yyyy");
    source.addFile(
        "f",
        "<all><row><b>-1</b><i>+2</i><f>.5</f><d>3.1</d><flag>1</flag><day>31.01.2024</day><local>2024-01-02T03:04:05</local>",
        "<m k='1'><j>2</j></m><raw><p a='1'>x</p> y</raw><u>1</u><w>2</w></row><row><i/><m/></row></all>");

    assertSameRows(
        createSparkReader()
            .schema(schema)
            .option("dateFormat", "dd.MM.yyyy")
            .load(source.getPath("f").toString()));
  }
}
