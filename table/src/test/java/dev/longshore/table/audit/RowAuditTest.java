package dev.longshore.table.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.store.Location;
import dev.longshore.format.TaskRunner;
import dev.longshore.format.scan.FilePaths;
import dev.longshore.table.commit.FileRewrite;
import dev.longshore.table.commit.TableFile;
import dev.longshore.table.commit.TableSnapshot;
import dev.longshore.table.write.WriteField;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@link RowCounter} and {@link RowRemover}, on files that the Parquet library wrote. */
class RowAuditTest {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          """
          message table {
            required int64 id = 1;
            optional binary col-7 (STRING) = 7;
            optional int96 time = 2;
            optional fixed_len_byte_array(2) code = 3;
            optional group items (LIST) = 4 {
              repeated group list {
                optional group element {
                  optional double price;
                  required boolean flag;
                  optional float weight;
                  repeated int32 tags;
                }
              }
            }
          }\
          """);
  private static final List<WriteField> FIELDS =
      List.of(
          new WriteField("id", "id", 1, DataTypes.LongType, false, List.of()),
          new WriteField("_source_file", "renamed", 7, DataTypes.StringType, true, List.of()));
  private static final PathColumn COLUMN =
      PathColumn.findColumn(FIELDS, PathColumn.DEFAULT_NAME).orElseThrow();
  private static final Configuration HADOOP = new Configuration();
  private static final List<CompressionCodecName> CODECS =
      List.of(
          CompressionCodecName.SNAPPY,
          CompressionCodecName.ZSTD,
          CompressionCodecName.GZIP,
          CompressionCodecName.LZ4_RAW,
          CompressionCodecName.UNCOMPRESSED);

  @TempDir Path directory;
  private final Map<TableFile, long[]> deletedPositions = new HashMap<>();

  static IntStream listSeeds() {
    return IntStream.range(0, 20);
  }

  @ParameterizedTest
  @MethodSource("listSeeds")
  void countsAndRemovesRowsOfRandomFile(int seed) throws IOException {
    Random random = new Random(seed);
    List<Location> sources =
        IntStream.range(0, 5).mapToObj(i -> Location.parse("s3a://in/a+b %é" + i)).toList();
    Set<Location> removedSources = Set.of(sources.get(0), sources.get(3));
    List<Group> rows = new ArrayList<>();
    List<Long> deleted = new ArrayList<>();
    List<String> expectedRows = new ArrayList<>();
    Map<Location, Long> expectedCounts = new HashMap<>();
    Location source = sources.get(0);
    for (int position = 0; position < 3000; position++) {
      if (position > 10 && random.nextInt(seed % 3 == 0 ? 2 : 400) == 0) {
        source = random.nextInt(6) == 0 ? null : sources.get(random.nextInt(sources.size()));
      }
      rows.add(createRow(random, position, source));
      if (seed % 4 != 0 && random.nextInt(10) == 0) {
        deleted.add((long) position);
        continue;
      }
      expectedCounts.merge(source, 1L, Long::sum);
      if (source == null || !removedSources.contains(source)) {
        expectedRows.add(rows.getLast().toString());
      }
    }
    TableFile file = writeFile("date=1/a", seed, rows, deleted.stream().mapToLong(i -> i));

    RowCounter.RowCounts counts = RowCounter.countRows(new Snapshot(), COLUMN, HADOOP);
    RowRemover.Removal removal = removeRows(removedSources);

    assertThat(counts.unattributedRowCount()).isEqualTo(expectedCounts.getOrDefault(null, 0L));
    expectedCounts.remove(null);
    assertThat(counts.byPath()).hasSameSizeAs(expectedCounts);
    expectedCounts.forEach((path, count) ->
        assertThat(counts.byPath()).containsEntry(SourcePaths.toCanonicalPath(path), count));
    expectedCounts.keySet().retainAll(removedSources);
    assertThat(removal.removedRowCounts()).isEqualTo(expectedCounts);
    FileRewrite rewrite = removal.rewrites().getFirst();
    assertThat(rewrite.original()).isEqualTo(file);
    assertThat(rewrite.copy().relativePath()).startsWith("date=1/prefix");
    assertThat(rewrite.copy().rowCount()).isEqualTo(expectedRows.size());
    assertThat(readRows(directory.resolve(rewrite.copy().relativePath()))).isEqualTo(expectedRows);
  }

  @Test
  void rewritesOnlyFilesWithLiveRowsOfSourceUnderAnyAlias() throws IOException {
    Random random = new Random(1);
    Group row = createRow(random, 0, Location.parse("s3a://in/a"));
    Group otherRow = createRow(random, 1, Location.parse("s3a://in/b"));
    TableFile whole = writeFile("whole", 0, List.of(row, otherRow, row), LongStream.of(1));
    writeFile("other", 0, List.of(otherRow), LongStream.empty());
    writeFile("deleted", 0, List.of(row, otherRow), LongStream.of(0));

    RowRemover.Removal removal = removeRows(Set.of(Location.parse("s3://in/a")));

    assertThat(removal.rewrites()).containsExactly(new FileRewrite(whole, null));
    assertThat(removal.removedRowCounts()).isEqualTo(Map.of(Location.parse("s3://in/a"), 2L));
  }

  @Test
  void countsRowsOfFileWithoutColumnAsUnattributed() throws IOException {
    writeFile("a", 0, List.of(createRow(new Random(1), 0, null)), LongStream.empty());
    PathColumn added =
        new PathColumn(
            List.of(new WriteField("path", "col-7", 8, DataTypes.StringType, true, List.of())));

    assertThat(RowCounter.countRows(new Snapshot(), added, HADOOP))
        .isEqualTo(new RowCounter.RowCounts(Map.of(), 1));
  }

  @Test
  void errorNamesCorruptDataFile() throws IOException {
    writeFile("a", 0, List.of(createRow(new Random(1), 0, null)), LongStream.empty());
    Files.writeString(directory.resolve("a"), "truncated by a full disk");

    assertThatThrownBy(() -> RowCounter.countRows(new Snapshot(), COLUMN, HADOOP))
        .hasMessageContaining(directory.resolve("a").toString());
  }

  @Test
  void findColumnAcceptsOnlyStringsOutsideCollections() {
    List<WriteField> fields =
        WriteField.listFields(
            StructType.fromDDL("`a.b` STRING, m STRUCT<p: STRING>, l ARRAY<STRING>, n INT"));

    assertThat(List.of("a.b", "M.p", "m", "l.element", "n", "absent"))
        .filteredOn(name -> PathColumn.findColumn(fields, name).isPresent())
        .containsExactly("a.b", "M.p");
  }

  @ParameterizedTest
  @CsvSource({
    "file:/in/a%20b+c%25.json, /in/a b+c%.json",
    "file:///in/é.json, /in/é.json",
    "s3n://bucket/a, s3://bucket/a",
    "100% text, 100% text"
  })
  void decodePathReturnsPathAsWritten(String value, String expected) {
    assertThat(SourcePaths.decodePath(SourcePaths.canonicalizeValue(value))).isEqualTo(expected);
  }

  private RowRemover.Removal removeRows(Set<Location> sources) throws IOException {
    return new RowRemover(Location.of(directory), HADOOP, new SerializingRunner())
        .rewriteWithout(new Snapshot(), COLUMN, sources, "prefix");
  }

  private static Group createRow(Random random, long id, Location source) {
    Group row = new SimpleGroup(SCHEMA).append("id", id);
    if (source != null) {
      row.append("col-7", FilePaths.toFilePath(source, source.key()));
    }
    if (random.nextBoolean()) {
      row.append("time", new NanoTime(random.nextInt(), random.nextLong()))
          .append("code", String.valueOf(random.nextInt(10, 100)));
    }
    if (random.nextInt(4) > 0) {
      Group items = row.addGroup("items");
      for (int count = random.nextInt(4); count > 0; count--) {
        Group item = items.addGroup("list");
        if (random.nextInt(4) > 0) {
          Group element = item.addGroup("element").append("flag", random.nextBoolean());
          if (random.nextBoolean()) {
            element.append("price", random.nextInt(9) == 0 ? Double.NaN : random.nextDouble());
            element.append("weight", random.nextFloat());
          }
          random.ints(random.nextInt(3)).forEach(tag -> element.append("tags", tag));
        }
      }
    }
    return row;
  }

  private TableFile writeFile(String name, int seed, List<Group> rows, LongStream deleted)
      throws IOException {
    Path path = directory.resolve(name);
    Files.createDirectories(path.getParent());
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(path))
            .withConf(HADOOP)
            .withType(SCHEMA)
            .withExtraMetaData(Map.of("org.apache.spark.legacyDateTime", ""))
            .withWriterVersion(WriterVersion.values()[seed % 2])
            .withDictionaryEncoding(seed < 10)
            .withCompressionCodec(CODECS.get(seed % CODECS.size()))
            .withRowGroupSize(16_384L)
            .withPageSize(1024)
            .build()) {
      for (Group row : rows) {
        writer.write(row);
      }
    }
    long[] positions = deleted.toArray();
    TableFile file =
        new TableFile(
            Location.of(path),
            Files.size(path),
            rows.size(),
            Map.of(),
            positions.length == 0 ? "" : name);
    deletedPositions.put(file, positions);
    return file;
  }

  private static List<String> readRows(Path path) throws IOException {
    try (ParquetFileReader file = ParquetFileReader.open(new LocalInputFile(path))) {
      assertThat(file.getFileMetaData().getSchema()).isEqualTo(SCHEMA);
      assertThat(file.getFileMetaData().getKeyValueMetaData())
          .containsKey("org.apache.spark.legacyDateTime");
    }
    List<String> rows = new ArrayList<>();
    try (ParquetReader<Group> reader =
        ParquetReader.builder(new GroupReadSupport(), new org.apache.hadoop.fs.Path(path.toUri()))
            .withConf(HADOOP)
            .build()) {
      for (Group row = reader.read(); row != null; row = reader.read()) {
        rows.add(row.toString());
      }
    }
    return rows;
  }

  /** Serializes tasks, inputs and results, as a cluster does. */
  private static final class SerializingRunner implements TaskRunner {
    @Override
    public int getParallelism() {
      return 1;
    }

    @Override
    public <T, R> List<R> runTasks(List<T> inputs, Task<T, R> task) throws IOException {
      List<R> results = new ArrayList<>();
      for (T input : inputs) {
        results.add(copyObject(copyObject(task).run(copyObject(input))));
      }
      return results;
    }

    private static <T> T copyObject(T object) {
      return SerializationUtils.deserialize(SerializationUtils.serialize((Serializable) object));
    }
  }

  private final class Snapshot implements TableSnapshot {
    @Override
    public long getVersion() {
      return 0;
    }

    @Override
    public List<WriteField> getFields() {
      return FIELDS;
    }

    @Override
    public OptionalLong findLastBatchId(String queryId) {
      return OptionalLong.empty();
    }

    @Override
    public List<TableFile> listFiles() {
      return List.copyOf(deletedPositions.keySet());
    }

    @Override
    public boolean mayContain(TableFile file, String column, String value) {
      return value.startsWith("s3a://in/");
    }

    @Override
    public long[] readDeletedPositions(TableFile file) {
      return deletedPositions.get(file);
    }
  }
}
