package dev.longshore.table.commit.iceberg;

import dev.longshore.table.write.ColumnStatistics;
import dev.longshore.table.write.DataFile;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/** Describes data files to Iceberg, with the metrics that the table's properties ask for. */
final class IcebergDataFiles {
  private final Table table;
  private final MetricsConfig config;

  IcebergDataFiles(Table table) {
    this.table = table;
    config = MetricsConfig.forTable(table);
  }

  org.apache.iceberg.DataFile describeNewFile(DataFile file) {
    return describeFile(file, table.spec(), file.partitionValues()::get);
  }

  /** The copy stays in the partition of {@code original}, whose spec may be an earlier one. */
  org.apache.iceberg.DataFile describeCopy(DataFile copy, org.apache.iceberg.DataFile original) {
    return describeFile(
        copy,
        Objects.requireNonNull(table.specs().get(original.specId())),
        index -> original.partition().get(index, Object.class));
  }

  private org.apache.iceberg.DataFile describeFile(
      DataFile file, PartitionSpec spec, IntFunction<@Nullable Object> partitionValues) {
    DataFiles.Builder builder =
        DataFiles.builder(spec)
            .withPath(file.location().toString())
            .withFormat(FileFormat.PARQUET)
            .withFileSizeInBytes(file.size())
            .withSplitOffsets(file.splitOffsets())
            .withMetrics(createMetrics(file));
    if (spec.isPartitioned()) {
      PartitionData partition = new PartitionData(spec.partitionType());
      List<Types.NestedField> fields = spec.partitionType().fields();
      for (int i = 0; i < fields.size(); i++) {
        partition.set(
            i, IcebergFields.toIcebergValue(fields.get(i).type(), partitionValues.apply(i)));
      }
      builder.withPartition(partition);
    }
    return builder.build();
  }

  private Metrics createMetrics(DataFile file) {
    Schema schema = table.schema();
    Map<Integer, Long> sizes = new HashMap<>();
    Map<Integer, Long> valueCounts = new HashMap<>();
    Map<Integer, Long> nullCounts = new HashMap<>();
    Map<Integer, Long> nanCounts = new HashMap<>();
    Map<Integer, ByteBuffer> lowerBounds = new HashMap<>();
    Map<Integer, ByteBuffer> upperBounds = new HashMap<>();
    for (ColumnStatistics column : file.columns()) {
      int id = column.field().fieldId();
      Type type = schema.findType(id);
      MetricsModes.MetricsMode mode = config.columnMode(id);
      if (type == null || !type.isPrimitiveType() || mode instanceof MetricsModes.None) {
        continue;
      }
      sizes.put(id, column.size());
      if (column.isRepeated()) {
        continue;
      }
      valueCounts.put(id, column.valueCount());
      nullCounts.put(id, column.nullCount());
      if (!column.hasNaN()
          && (type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE)) {
        nanCounts.put(id, 0L);
      }
      if (!(mode instanceof MetricsModes.Counts)) {
        int length =
            mode instanceof MetricsModes.Truncate truncate ? truncate.length() : Integer.MAX_VALUE;
        putBound(
            lowerBounds,
            id,
            type,
            truncateMin(IcebergFields.toIcebergValue(type, column.min()), length));
        putBound(
            upperBounds,
            id,
            type,
            truncateMax(IcebergFields.toIcebergValue(type, column.max()), length));
      }
    }
    return new Metrics(
        file.rowCount(), sizes, valueCounts, nullCounts, nanCounts, lowerBounds, upperBounds);
  }

  private static void putBound(
      Map<Integer, ByteBuffer> bounds, int id, Type type, @Nullable Object value) {
    if (value != null) {
      bounds.put(id, Conversions.toByteBuffer(type, value));
    }
  }

  private static @Nullable Object truncateMin(@Nullable Object value, int length) {
    if (value instanceof String text) {
      return UnicodeUtil.truncateStringMin(text, length);
    }
    return value instanceof ByteBuffer bytes ? BinaryUtil.truncateBinaryMin(bytes, length) : value;
  }

  /** Returns null if no value of that length is an upper bound. */
  private static @Nullable Object truncateMax(@Nullable Object value, int length) {
    if (value instanceof String text) {
      return UnicodeUtil.truncateStringMax(text, length);
    }
    return value instanceof ByteBuffer bytes ? BinaryUtil.truncateBinaryMax(bytes, length) : value;
  }
}
