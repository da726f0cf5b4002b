package dev.longshore.table.write;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.store.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded random schemas and rows, read back by parquet-java. */
class RoundTripPropertyTest {
  @TempDir Path directory;

  static IntStream listQuickSeeds() {
    return IntStream.range(0, 16);
  }

  static IntStream listLongSeeds() {
    return IntStream.range(16, 200);
  }

  @ParameterizedTest
  @MethodSource("listQuickSeeds")
  void filesHoldTheRowsAndTheirStatistics(int seed) throws IOException {
    Random random = new Random(seed * 0x9e3779b97f4a7c15L);
    RandomData data = new RandomData(random);
    // Only a large input fills pages and dictionaries.
    boolean isLarge = seed % 8 == 0;
    StructType schema = data.createSchema(isLarge ? 4 : 8, isLarge ? 1 : 3);
    List<InternalRow> rows = data.createRows(schema, isLarge ? 90_000 : random.nextInt(1, 1500));
    WriteSpec spec =
        RoundTrip.createSpec(directory, schema)
            .withCodec(data.pickItem(List.of("snappy", "ZSTD", "gzip", "lz4", "lz4_raw", "none")))
            .withTargetFileSize(isLarge || random.nextBoolean() ? 1L << 30 : 50_000);
    long memoryBudget = isLarge || random.nextBoolean() ? 64 << 20 : 1;

    RoundTrip.assertFilesHold(RoundTrip.writeRows(spec, memoryBudget, rows, random), rows);
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("listLongSeeds")
  void filesHoldTheRowsOfManySchemas(int seed) throws IOException {
    filesHoldTheRowsAndTheirStatistics(seed);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void spilledPartitionsGetOneFileWithTheirRows(int seed) throws IOException {
    Random random = new Random(seed * 0x9e3779b97f4a7c15L);
    RandomData data = new RandomData(random);
    StructType schema = data.createSchema(10, 2).add("key", DataTypes.IntegerType);
    List<InternalRow> rows = data.createRows(schema, 600);
    rows.forEach(row -> row.update(10, random.nextInt(40)));
    List<WriteField> fields = WriteField.listFields(schema);
    WriteSpec spec =
        WriteSpec.of(
            Location.of(directory),
            schema,
            fields,
            List.of(new HivePartitionField(fields.getLast(), ZoneOffset.UTC)),
            FileConvention.ICEBERG);

    List<DataFile> files = RoundTrip.writeRows(spec, 4 << 20, rows, random);

    assertThat(files).hasSize(40);
    for (DataFile file : files) {
      Object key = file.partitionValues().getFirst();
      assertThat(file.relativePath()).startsWith("key=" + key + "/part-");
      assertThat(
              StoredRows.readRows(List.of(file)).stream()
                  .collect(groupingBy(identity(), counting())))
          .isEqualTo(
              rows.stream()
                  .filter(row -> key.equals(row.getInt(10)))
                  .collect(groupingBy(StoredRows::convertValue, counting())));
    }
  }
}
