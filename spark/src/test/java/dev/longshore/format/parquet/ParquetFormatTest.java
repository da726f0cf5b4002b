package dev.longshore.format.parquet;

import static dev.longshore.format.TestRows.assertRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.CloudFilesException;
import dev.longshore.format.typed.TypedFormatContract;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.function.Consumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;

class ParquetFormatTest extends TypedFormatContract {
  ParquetFormatTest() {
    super(new ParquetFormat(), "parquet");
  }

  private void writeWithoutSpark(String fields, Consumer<Group> values) throws IOException {
    writeWithoutSpark("f", fields, values);
  }

  private void writeWithoutSpark(String file, String fields, Consumer<Group> values)
      throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
    Group row = new SimpleGroup(schema);
    values.accept(row);
    Files.createDirectories(source.getPath(""));
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(source.getPath(file)))
            .withType(schema)
            .build()) {
      writer.write(row);
    }
  }

  @Test
  void legacyListsAndCaseVariantsAreRead() throws IOException {
    writeWithoutSpark(
        "repeated int32 xs; required int32 n; required int32 N;",
        row -> row.append("xs", 1).append("xs", 2).append("n", 3).append("N", 4));
    assertRows(source.readRows("f"), "[1|2]|3|{\"N\":4,P}");
  }

  @Test
  void nanosecondsAreRescuedFromTimestamps() throws IOException {
    String field = "required int64 at (TIMESTAMP(NANOS,false));";
    writeWithoutSpark("0", field, row -> row.append("at", 1_000_001_000L));
    writeWithoutSpark("1", field, row -> row.append("at", -1L));
    String[] expected = {
      "1970-01-01T00:00:01.000001|null",
      "1969-12-31T23:59:59.999999|{\"at\":\"1969-12-31T23:59:59.999999999\",P}"
    };
    assertRows(source.readRows("0", "1"), expected);
    assertRows(source.hints("at TIMESTAMP_NTZ").readRows("0", "1"), expected);
    assertThat(source.hints("at TIMESTAMP").readRows("0"))
        .singleElement()
        .matches(row -> row.getTimestamp(0).getNanos() == 1000 && row.isNullAt(1));
    assertRows(source.hints("at BIGINT").readRows("1"), "-1|null");
  }

  @Test
  void timesOfAllUnitsAreMicroseconds() throws IOException {
    writeWithoutSpark("0", "required int32 t (TIME(MILLIS,false));", row -> row.append("t", 1500));
    writeWithoutSpark(
        "1", "required int64 t (TIME(MICROS,false));", row -> row.append("t", 1_500_000L));
    writeWithoutSpark(
        "2", "required int64 t (TIME(NANOS,false));", row -> row.append("t", 1_500_000_001L));
    assertRows(
        source.readRows("0", "1", "2"),
        "1500000|null",
        "1500000|null",
        "1500000|{\"t\":\"00:00:01.500000001\",P}");
    assertRows(source.hints("t STRING").readRows("0"), "00:00:01.500|null");
  }

  @Test
  void nullTypedColumnTakesTypeOfLaterFile() throws IOException {
    writeWithoutSpark(
        "0", "required int32 id; optional int32 flag (UNKNOWN);", row -> row.append("id", 1));
    assertRows(source.readRows("0"), "1|null");
    writeWithoutSpark("nulls", "optional int32 flag (UNKNOWN);", row -> {});
    assertRows(source.readRows("nulls"), "null|null");
    writeWithSpark("1", "2 id, true flag").evolveSchema("1");
    assertRows(source.readRows("0", "1"), "1|null|null", "2|true|null");
  }

  @Test
  void decimalsAreReadFromAnyPhysicalType() throws IOException {
    writeWithoutSpark(
        "required binary a (DECIMAL(5,2)); required int64 b (DECIMAL(5,2)); required binary c (DECIMAL(50,1));",
        row ->
            row.append("a", Binary.fromConstantByteArray(new byte[] {-1, 0}))
                .append("b", 150L)
                .append("c", Binary.fromConstantByteArray(new byte[] {15})));
    assertRows(source.readRows("f"), "-2.56|1.50|1.5|null");
  }

  @Test
  void missingCodecIsNotCorruption() throws IOException {
    writeWithoutSpark("required int32 amount;", row -> row.append("amount", 1));
    byte[] bytes = Files.readAllBytes(source.getPath("f"));
    int footerStart =
        bytes.length
            - 8
            - ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    FileMetaData footer =
        Util.readFileMetaData(new ByteArrayInputStream(bytes, footerStart, bytes.length));
    footer.row_groups.getFirst().columns.getFirst().meta_data.codec = CompressionCodec.LZO;
    ByteArrayOutputStream rewritten = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, rewritten);
    System.arraycopy(rewritten.toByteArray(), 0, bytes, footerStart, rewritten.size());
    Files.write(source.getPath("f"), bytes);
    assertThatThrownBy(() -> source.option("ignoreCorruptFiles", "true").readRows("f"))
        .isInstanceOf(CloudFilesException.class)
        .hasMessageContainingAll("CF_FILE_UNSUPPORTED", "in/f", "column amount", "LZO");
  }

  @Test
  void ancientDatesFollowTheRebaseMode() throws IOException {
    writeWithoutSpark(
        "required int32 day (DATE);",
        row -> row.append("day", (int) LocalDate.of(1000, 1, 6).toEpochDay()));
    assertThatThrownBy(() -> source.readRows("f"))
        .hasMessageContainingAll("in/f", "calendar", "datetimeRebaseMode");
    assertRows(
        source.option("datetimeRebaseMode", "corrected").selectRows("day", "f"), "1000-01-06");
    assertRows(source.option("datetimeRebaseMode", "LEGACY").selectRows("day", "f"), "1000-01-01");
  }

  @Test
  void declaredStringReadsUnannotatedBinary() throws IOException {
    writeWithoutSpark("required binary s;", row -> row.append("s", "Oslo"));
    assertRows(source.declareSchema("s STRING").readRows("f"), "Oslo");
  }

  @Test
  void variantsAreReadAndRescued() throws IOException {
    writeWithSpark("f", "parse_json('{\"a\":1}') v, parse_json('[true]') w")
        .declareSchema("v VARIANT")
        .mode("rescue");
    assertRows(source.readRows("f"), "{\"a\":1}|{\"w\":[true],P}");
  }

  @Test
  void inferenceSelectsWidestType() throws IOException {
    writeWithSpark("0", "1 a, 1 b, date'2024-01-02' c");
    writeWithSpark("1", "2L a, 'x' b, timestamp_ntz'2024-01-02 03:00' c");
    assertRows(
        source.readRows("0", "1"),
        "1|null|2024-01-02T00:00|{\"b\":1,P}",
        "2|x|2024-01-02T03:00|null");
  }
}
