package dev.longshore.format.avro;

import static dev.longshore.format.TestRows.assertRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.CorruptFileException;
import dev.longshore.format.typed.TypedFormatContract;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroFormatTest extends TypedFormatContract {
  AvroFormatTest() {
    super(new AvroFormat(), "avro");
  }

  private static String formatRecordSchema(String fields) {
    return ("{'type':'record','name':'topLevelRecord','fields':[" + fields + "]}")
        .replace('\'', '"');
  }

  @ParameterizedTest
  @ValueSource(ints = {199, 200, 900})
  void readRejectsSchemaOverNestingLimit(int arrays) throws IOException {
    Schema type = Schema.create(Schema.Type.INT);
    for (int level = 0; level < arrays; level++) {
      type = Schema.createArray(type);
    }
    Schema schema =
        Schema.createRecord(
            "r",
            null,
            null,
            false,
            List.of(
                new Schema.Field("n", Schema.create(Schema.Type.INT)),
                new Schema.Field("deep", type)));
    Files.createDirectories(source.getPath(""));
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.create(schema, source.getPath("f").toFile());
      writer.append(new GenericRecordBuilder(schema).set("n", 1).set("deep", List.of()).build());
    }
    if (arrays < 200) {
      assertRows(source.declareSchema("n INT").readRows("f"), "1");
    } else {
      assertThatThrownBy(source::resolveSchema).hasMessageContainingAll("in/f", "200 levels");
      assertThatThrownBy(() -> source.declareSchema("n INT").readRows("f"))
          .hasMessageContaining("200 levels");
    }
  }

  private void writeValues(Schema schema, Object... values) throws IOException {
    Files.createDirectories(source.getPath(""));
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.create(schema, source.getPath("f").toFile());
      for (Object value : values) {
        writer.append(value);
        writer.sync();
      }
    }
  }

  @Test
  void ancientDateOfUnknownCalendarNeedsARebaseMode() throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(formatRecordSchema("{'name':'day','type':{'type':'int','logicalType':'date'}}"));
    writeValues(
        schema,
        new GenericRecordBuilder(schema)
            .set("day", (int) LocalDate.of(1, 1, 1).toEpochDay())
            .build());

    assertThatThrownBy(() -> source.readRows("f"))
        .hasMessageContainingAll("in/f", "calendar", "datetimeRebaseMode");
    assertRows(
        source.option("datetimeRebaseMode", "CORRECTED").selectRows("day", "f"), "0001-01-01");
  }

  @Test
  void emptyBlocksAreSkippedAtAnyPositionAndInSplits() throws IOException {
    writeValues(Schema.create(Schema.Type.INT), 1, 2);
    String file = Files.readString(source.getPath("f"), StandardCharsets.ISO_8859_1);
    String marker = file.substring(file.length() - DataFileConstants.SYNC_SIZE);
    String withEmptyBlocks = file.replace(marker, marker + ("\0\0" + marker).repeat(2));
    Files.writeString(source.getPath("f"), withEmptyBlocks, StandardCharsets.ISO_8859_1);
    assertRows(source.readRows("f"), "1|null", "2|null");
    assertRows(source.readInSplits("f", 7), "1|null", "2|null");
    Files.writeString(
        source.getPath("f"),
        withEmptyBlocks.substring(0, withEmptyBlocks.length() - 3),
        StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> source.readRows("f")).isInstanceOf(CorruptFileException.class);
  }

  @Test
  void recursiveFieldIsReadAsJson() throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(
                formatRecordSchema(
                    "{'name':'n','type':'int'},{'name':'next','type':['null','topLevelRecord'],'default':null}"));
    Object inner = new GenericRecordBuilder(schema).set("n", 2).build();
    writeValues(schema, new GenericRecordBuilder(schema).set("n", 1).set("next", inner).build());
    assertRows(source.readRows("f"), "1|{\"n\": 2, \"next\": null}|null");
    assertRows(source.selectRows("next", "f"), "{\"n\": 2, \"next\": null}");
  }

  @Test
  void unknownCodecIsNotCorruption() throws IOException {
    writeWithSpark("f", "1 n");
    String file = Files.readString(source.getPath("f"), StandardCharsets.ISO_8859_1);
    Files.writeString(
        source.getPath("f"), file.replace("snappy", "brotli"), StandardCharsets.ISO_8859_1);
    assertThatThrownBy(source.option("ignoreCorruptFiles", "true")::resolveSchema)
        .hasMessageContainingAll("CF_FILE_UNSUPPORTED", "in/f", "brotli");
  }

  @Test
  void readerSchemaSuppliesDefaults() throws IOException {
    String fields = "{'name':'n','type':'long'},{'name':'tier','type':'string','default':'none'}";
    assertRows(
        writeWithSpark("f", "1 n").option("avroSchema", formatRecordSchema(fields)).readRows("f"),
        "1|none|null");
  }

  @Test
  void fieldsMatchByPositionOnRequest() throws IOException {
    writeWithSpark("f", "1 a, named_struct('b', 2) c").declareSchema("x INT, y STRUCT<z:INT>");
    assertRows(source.option("positionalFieldMatching", "true").readRows("f"), "1|{2}");
  }

  @Test
  void unionsEnumsAndRecursionFollowSparksOptions() throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(
                formatRecordSchema(
                    """
                    {'name':'u','type':['int','string']},
                    {'name':'e','type':{'type':'enum','name':'E','symbols':['ON']}},
                    {'name':'next','type':['null','topLevelRecord'],'default':null}\
                    """));
    Object on = new GenericData.EnumSymbol(schema.getField("e").schema(), "ON");
    Object inner = new GenericRecordBuilder(schema).set("u", 1).set("e", on).build();
    Files.createDirectories(source.getPath(""));
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.create(schema, source.getPath("f").toFile());
      writer.append(
          new GenericRecordBuilder(schema).set("u", "x").set("e", on).set("next", inner).build());
    }
    source
        .option("enableStableIdentifiersForUnionType", "true")
        .option("recursiveFieldMaxDepth", "2");
    assertThat(source.formatColumns())
        .startsWith("u:struct<member_int:int,member_string:string>,e:string,");
    assertRows(source.readRows("f"), "{null|x}|ON|{{1|null}|ON}|null");
    assertRows(source.selectRows("next", "f"), "{{1|null}|ON}");
  }
}
