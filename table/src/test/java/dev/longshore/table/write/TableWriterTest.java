package dev.longshore.table.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.store.Location;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.EncodingStats;
import org.apache.parquet.column.page.DictionaryPageReadStore;
import org.apache.parquet.filter2.dictionarylevel.DictionaryFilter;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableWriterTest {
  private static final long MEMORY_BUDGET = 64 << 20;

  @TempDir Path directory;

  @Test
  void inputIsMatchedByNameWidenedAndFilledWithNulls() throws IOException {
    WriteSpec spec =
        createSpec(
                "a BIGINT, absent STRING, s STRUCT<x: DECIMAL(22,3), gap: INT, y: ARRAY<DOUBLE>>, t TIMESTAMP_NTZ")
            .withInputSchema(
                StructType.fromDDL("t DATE, S STRUCT<y: ARRAY<FLOAT>, X: DECIMAL(3,1)>, a INT"));
    InternalRow struct = createRow(createArray(0.1f, null), Decimal.apply("-1.5"));

    List<DataFile> files = writeBatch(spec, createRow(1, struct, 7));

    assertThat(StoredRows.readRows(files))
        .containsExactly(
            StoredRows.convertValue(
                createRow(
                    7L,
                    null,
                    createRow(BigInteger.valueOf(-1500), null, createArray((double) 0.1f, null)),
                    86_400_000_000L)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BIGINT | 2147483647       | 2147483648          | INT
          BIGINT | 9007199254740992 | 9007199254740993    | DOUBLE
          BIGINT | 16777216         | 9223372036854775807 | FLOAT
          STRING | 1.50             | 1.55                | DECIMAL(3,1)
          STRING | 2026-01-02 00:00 | 2026-01-02T03:04    | DATE
          STRING | 12               | twelve              | INT
          """)
  void castThatLosesPartOfValueFails(String from, String exact, String inexact, String to)
      throws IOException {
    WriteSpec spec = createSpec("c " + to).withInputSchema(StructType.fromDDL("c " + from));
    boolean isText = from.equals("STRING");

    assertThat(writeBatch(spec, createRow(isText ? exact : Long.valueOf(exact)))).hasSize(1);
    assertThatThrownBy(() -> writeBatch(spec, createRow(isText ? inexact : Long.valueOf(inexact))))
        .hasMessageContainingAll("CF_CANNOT_STORE_VALUE", "column c ", inexact, to);
  }

  @Test
  void nullInRequiredFieldFailsInTheCallThatPassesIt() throws IOException {
    StructType input = StructType.fromDDL("s STRUCT<x: INT>");
    WriteSpec spec = createSpec("s STRUCT<x: INT NOT NULL>").withInputSchema(input);
    InternalRow badRow = createRow(createRow((Object) null));

    assertThat(writeBatch(spec, createRow((Object) null))).hasSize(1);
    assertThatThrownBy(() -> writeBatch(spec, badRow))
        .hasMessageContainingAll("CF_NOT_NULL_VIOLATION", "s.x");
    assertThatThrownBy(() -> createWriter(spec).writeRow(badRow))
        .hasMessageContainingAll("CF_NOT_NULL_VIOLATION", "s.x");
  }

  @Test
  void writerStartsEmptyAfterFailureAndAbort() throws IOException {
    StructType input = StructType.fromDDL("a STRING, b INT");
    TableWriter writer =
        createWriter(createSpec("a STRING, b INT NOT NULL").withInputSchema(input));
    writer.writeRow(createRow("discarded", 1));
    assertThatThrownBy(() -> writer.writeRow(createRow("partial", null)))
        .hasMessageContaining("CF_NOT_NULL_VIOLATION");

    writer.abort();
    writer.writeRow(createRow(null, 2));

    assertThat(StoredRows.readRows(writer.finish())).containsExactly(Arrays.asList(null, 2));
  }

  @Test
  void unusableSpecIsRefusedBeforeAnyRow() {
    WriteSpec spec = createSpec("a INT");
    assertThatThrownBy(() -> createWriter(spec.withInputSchema(StructType.fromDDL("a INT, b INT"))))
        .hasMessageContainingAll("CF_CANNOT_STORE_COLUMN", " b.");
    assertThatThrownBy(() -> createWriter(spec.withInputSchema(StructType.fromDDL("a ARRAY<INT>"))))
        .hasMessageContainingAll("CF_CANNOT_STORE_COLUMN", "ARRAY<INT>");
    assertThatThrownBy(() -> createWriter(createSpec("s STRUCT<empty: STRUCT<>>")))
        .hasMessageContainingAll("CF_CANNOT_STORE_COLUMN", "s.empty");
    assertThatThrownBy(() -> createWriter(spec.withCodec("lzo"))).hasMessageContaining("'lzo'");
  }

  @Test
  void fileHasPhysicalNamesAndFieldIds() throws IOException {
    DataType type = DataTypes.createArrayType(DataTypes.DateType, false);
    WriteField element = new WriteField("element", "", 8, DataTypes.DateType, false, List.of());
    WriteSpec spec =
        WriteSpec.of(
            Location.of(directory),
            new StructType().add("due dates", type),
            List.of(new WriteField("due dates", "c1", 5, type, true, List.of(element))),
            List.of(),
            FileConvention.ICEBERG);

    DataFile file = writeBatch(spec, createRow(createArray(4, 2))).getFirst();

    try (ParquetFileReader reader = StoredRows.openFile(file)) {
      assertThat(reader.getFileMetaData().getSchema())
          .isEqualTo(
              MessageTypeParser.parseMessageType(
                  "message spark_schema { optional group c1 (LIST) = 5 { repeated group list { required int32 element (DATE) = 8; } } }"));
    }
    assertThat(file.columns())
        .singleElement()
        .extracting("field", "isRepeated", "min", "max")
        .containsExactly(element, true, 2, 4);
  }

  @Test
  void dictionaryIsKeptOnlyWhileItSavesSpace() throws IOException {
    List<InternalRow> rows =
        IntStream.range(0, 120_000)
            .mapToObj(row -> createRow("value " + row % 9, "value " + row, row < 25_000 ? 0 : row))
            .toList();
    WriteSpec spec = createSpec("f0 STRING, f1 STRING, f2 INT");

    List<DataFile> files = RoundTrip.writeRows(spec, MEMORY_BUDGET, rows, new Random(1));

    RoundTrip.assertFilesHold(files, rows);
    try (ParquetFileReader reader = StoredRows.openFile(files.getFirst())) {
      List<EncodingStats> encodings =
          reader.getRowGroups().getFirst().getColumns().stream()
              .map(ColumnChunkMetaData::getEncodingStats)
              .toList();
      assertThat(encodings)
          .map(EncodingStats::hasDictionaryPages)
          .containsExactly(true, false, true);
      assertThat(encodings)
          .map(pages -> pages.getDataEncodings().contains(Encoding.PLAIN))
          .containsExactly(false, true, true);
    }
  }

  @Test
  void filterForOneZeroKeepsRowGroupOfTheOther() throws IOException {
    InternalRow[] rows = Collections.nCopies(20, createRow(-0.0)).toArray(InternalRow[]::new);
    try (ParquetFileReader reader =
        StoredRows.openFile(writeBatch(createSpec("f0 DOUBLE"), rows).getFirst())) {
      BlockMetaData rowGroup = reader.getRowGroups().getFirst();
      DictionaryPageReadStore dictionaries = reader.getDictionaryReader(rowGroup);
      assertThat(List.of(0.0, -0.0, 1.0))
          .map(value -> FilterApi.eq(FilterApi.doubleColumn("f0"), value))
          .map(filter -> DictionaryFilter.canDrop(filter, rowGroup.getColumns(), dictionaries))
          .containsExactly(false, false, true);
    }
  }

  @Test
  void constantColumnsRepeatTheirValue() throws IOException {
    StructType schema = StructType.fromDDL("f0 STRING, f1 STRING");
    TableWriter writer = createWriter(RoundTrip.createSpec(directory, schema));
    // So many paths end the dictionary, after which the repeated value is stored plain.
    List<InternalRow> rows =
        IntStream.range(0, 21_000)
            .mapToObj(row -> createRow("path " + Math.min(row, 20_900), null))
            .toList();
    for (int row = 0; row <= 20_900; row++) {
      ConstantColumnVector path = new ConstantColumnVector(1, DataTypes.StringType);
      path.setUtf8String(rows.get(row).getUTF8String(0));
      ConstantColumnVector absent = new ConstantColumnVector(1, DataTypes.StringType);
      absent.setNull();
      writer.writeBatch(new ColumnVector[] {path, absent}, row < 20_900 ? 1 : 100);
    }

    RoundTrip.assertFilesHold(writer.finish(), rows);
  }

  @Test
  void largeValuesRollFilesAndHaveNoBounds() throws IOException {
    Random random = new Random(1);
    List<InternalRow> rows =
        Stream.generate(() -> new byte[1 << 20])
            .peek(random::nextBytes)
            .map(TableWriterTest::createRow)
            .limit(20)
            .toList();
    WriteSpec spec = createSpec("f0 BINARY").withTargetFileSize(4 << 20);
    TableWriter writer = createWriter(spec);

    writer.writeBatch(TestVectors.createSparkVectors(spec.inputSchema(), rows), rows.size());
    List<DataFile> files = writer.finish();

    assertThat(files).hasSize(3);
    RoundTrip.assertFilesHold(files, rows);
  }

  @Test
  void boundsOfInvalidTextAreOmitted() throws IOException {
    InternalRow row = createRow(UTF8String.fromBytes(new byte[] {(byte) 0xff}));
    assertThat(writeBatch(createSpec("f0 STRING"), row, createRow("a")).getFirst().columns())
        .singleElement()
        .extracting("min", "max")
        .containsOnlyNulls();
  }

  @Test
  void partitionDirectoriesAreNamedAsInSpark() throws IOException {
    StructType schema =
        StructType.fromDDL("id INT, s STRING, t TIMESTAMP, d DECIMAL(9,8), b TINYINT");
    List<WriteField> fields = WriteField.listFields(schema);
    List<PartitionField> partitions =
        fields.stream()
            .skip(1)
            .<PartitionField>map(field -> new HivePartitionField(field, ZoneId.of("+02:00")))
            .toList();
    WriteSpec spec =
        WriteSpec.of(Location.of(directory), schema, fields, partitions, FileConvention.DELTA);

    List<DataFile> files =
        writeBatch(
            spec,
            createRow(1, "../a:b", 1L, Decimal.apply("0.00000001"), (byte) -1),
            createRow(2, "", null, null, null),
            createRow(3, null, null, null, null));

    assertThat(files)
        .map(file -> Path.of(file.relativePath()).getParent().toString())
        .containsExactly(
            "s=..%2Fa%3Ab/t=1970-01-01 02%3A00%3A00.000001/d=0.00000001/b=-1",
            "s=?/t=?/d=?/b=?".replace("?", "__HIVE_DEFAULT_PARTITION__"));
    assertThat(files.getFirst().partitionValues())
        .containsExactly("../a:b", 1L, new BigDecimal("0.00000001"), -1);
    assertThat(StoredRows.readRows(files.subList(1, 2))).containsExactly(List.of(2), List.of(3));
  }

  @Test
  void abortDeletesOpenAndCompleteFilesOfAnyFileSystem() throws IOException {
    Configuration hadoop = new Configuration();
    hadoop.setClass("fs.other.impl", OtherFileSystem.class, RawLocalFileSystem.class);
    StructType schema = StructType.fromDDL("f0 BIGINT");
    List<InternalRow> rows =
        new Random(1).longs(4000).mapToObj(TableWriterTest::createRow).toList();
    for (String scheme : List.of("file:", "other:")) {
      WriteSpec spec =
          WriteSpec.of(
                  Location.parse(scheme + directory),
                  schema,
                  WriteField.listFields(schema),
                  List.of(),
                  FileConvention.DELTA)
              .withTargetFileSize(50_000);
      TableWriter writer = new TableWriter(spec, hadoop, "part", 1);
      for (int batch = 0; batch < 4; batch++) {
        writer.writeBatch(TestVectors.createMutableVectors(schema, rows), rows.size());
      }
      assertThat(directory.toFile().list()).hasSize(2);

      writer.abort();

      assertThat(directory).isEmptyDirectory();
    }
  }

  @Test
  void existingFileIsNeitherReplacedNorDeleted() throws IOException {
    Path existing = Files.writeString(directory.resolve("part-0.snappy.parquet"), "content");
    TableWriter writer = createWriter(createSpec("f0 INT"));
    writer.writeRow(createRow(1));

    assertThatThrownBy(writer::finish).isInstanceOf(FileAlreadyExistsException.class);
    writer.abort();

    assertThat(existing).hasContent("content");
  }

  private WriteSpec createSpec(String ddl) {
    return RoundTrip.createSpec(directory, StructType.fromDDL(ddl));
  }

  private static TableWriter createWriter(WriteSpec spec) {
    return new TableWriter(spec, StoredRows.HADOOP, "part", MEMORY_BUDGET);
  }

  private static List<DataFile> writeBatch(WriteSpec spec, InternalRow... rows) throws IOException {
    TableWriter writer = createWriter(spec);
    writer.writeBatch(
        TestVectors.createMutableVectors(spec.inputSchema(), List.of(rows)), rows.length);
    return writer.finish();
  }

  private static InternalRow createRow(Object... values) {
    return new GenericInternalRow(
        Arrays.stream(values)
            .map(value -> value instanceof String text ? UTF8String.fromString(text) : value)
            .toArray());
  }

  private static GenericArrayData createArray(Object... elements) {
    return new GenericArrayData(elements);
  }

  /** The local disk under a scheme that is written through Hadoop. */
  public static final class OtherFileSystem extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("other:///");
    }
  }
}
