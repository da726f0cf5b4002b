package dev.longshore.table.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.format.value.ValueReaders;
import dev.longshore.table.write.page.ColumnEncoder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Merges the statistics of a file's row groups. The file may come from another writer, so a field
 * with another layout is omitted, and one with another type gets no bounds.
 */
final class FooterStatistics {
  private final List<BlockMetaData> rowGroups;
  private final Map<List<String>, Integer> leafIndexes = new HashMap<>();
  private final List<ColumnStatistics> columns = new ArrayList<>();

  private FooterStatistics(ParquetMetadata footer) {
    this.rowGroups = footer.getBlocks();
    for (String[] path : footer.getFileMetaData().getSchema().getPaths()) {
      leafIndexes.put(List.of(path), leafIndexes.size());
    }
  }

  static List<ColumnStatistics> collectStatistics(ParquetMetadata footer, List<WriteField> fields) {
    FooterStatistics collector = new FooterStatistics(footer);
    collector.visitFields(fields, footer.getFileMetaData().getSchema(), List.of(), false);
    return collector.columns;
  }

  private void visitFields(
      List<WriteField> fields, GroupType group, List<String> path, boolean isRepeated) {
    Map<Integer, Type> typesById = new HashMap<>();
    for (Type type : group.getFields()) {
      if (type.getId() != null) {
        typesById.put(type.getId().intValue(), type);
      }
    }
    for (WriteField field : fields) {
      Type type = typesById.get(field.fieldId());
      boolean matchesByName = typesById.isEmpty() || field.fieldId() == WriteField.NO_ID;
      if (matchesByName && group.containsField(field.physicalName())) {
        type = group.getType(field.physicalName());
      }
      if (type != null && !type.isRepetition(Type.Repetition.REPEATED)) {
        visitField(field, type, path, isRepeated);
      }
    }
  }

  private void visitField(
      WriteField field, Type type, List<String> parentPath, boolean isRepeated) {
    List<String> path = appendName(parentPath, type.getName());
    DataType dataType = ValueReaders.getPhysicalType(field.type());
    if (type.isPrimitive()) {
      addLeaf(field, path, path, isRepeated);
    } else if (dataType instanceof StructType) {
      visitFields(field.children(), type.asGroupType(), path, isRepeated);
    } else if (field.isVariant()) {
      addLeaf(field, path, appendName(path, "metadata"), isRepeated);
    } else if (type.asGroupType().getType(0) instanceof GroupType entry
        && entry.getFieldCount() == field.children().size()) {
      for (int index = 0; index < entry.getFieldCount(); index++) {
        visitField(
            field.children().get(index),
            entry.getType(index),
            appendName(path, entry.getName()),
            true);
      }
    }
  }

  private void addLeaf(
      WriteField field, List<String> path, List<String> leafPath, boolean isRepeated) {
    Integer leaf = leafIndexes.get(leafPath);
    if (leaf == null || rowGroups.isEmpty() || !field.children().isEmpty()) {
      return;
    }
    PrimitiveType type = rowGroups.get(0).getColumns().get(leaf).getPrimitiveType();
    Statistics<?> merged = Statistics.createStats(type);
    long valueCount = 0;
    long size = 0;
    boolean hasAllBounds = true;
    for (BlockMetaData rowGroup : rowGroups) {
      ColumnChunkMetaData chunk = rowGroup.getColumns().get(leaf);
      Statistics<?> statistics = chunk.getStatistics();
      if (statistics == null || !statistics.isNumNullsSet()) {
        return;
      }
      hasAllBounds &=
          statistics.hasNonNullValue() || statistics.getNumNulls() == chunk.getValueCount();
      merged.mergeStatistics(statistics);
      valueCount += chunk.getValueCount();
      size += chunk.getTotalSize();
    }
    Object min = null;
    Object max = null;
    if (hasAllBounds && merged.hasNonNullValue()) {
      min = convertBound(merged.genericGetMin(), field.type(), type, -0.0f);
      max = convertBound(merged.genericGetMax(), field.type(), type, 0.0f);
    }
    boolean hasNaN = merged.hasNonNullValue() && isNaN(merged.genericGetMax());
    boolean hasBounds = min != null && max != null && !hasNaN;
    columns.add(
        new ColumnStatistics(
            field,
            path,
            isRepeated,
            valueCount,
            merged.getNumNulls(),
            hasNaN,
            size,
            hasBounds ? min : null,
            hasBounds ? max : null));
  }

  private static boolean isNaN(Object value) {
    return value instanceof Number number && Double.isNaN(number.doubleValue());
  }

  private static @Nullable Object convertBound(
      Object value, DataType dataType, PrimitiveType type, float zero) {
    if (ScalarKind.of(dataType) == ScalarKind.OTHER || !hasSameType(type, dataType)) {
      return null;
    } else if (type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal) {
      return value instanceof Binary bytes
          ? new BigDecimal(new BigInteger(bytes.getBytes()), decimal.getScale())
          : BigDecimal.valueOf(((Number) value).longValue(), decimal.getScale());
    } else if (value instanceof Float number && number == 0) {
      return zero;
    } else if (value instanceof Double number && number == 0) {
      return (double) zero;
    } else if (value instanceof Binary binary) {
      return binary.length() > ColumnEncoder.MAX_BOUND_LENGTH
          ? null
          : convertBytes(binary.getBytes(), dataType);
    }
    return value;
  }

  private static @Nullable Object convertBytes(byte[] bytes, DataType dataType) {
    if (ScalarKind.of(dataType) != ScalarKind.STRING) {
      return bytes;
    }
    String text = new String(bytes, UTF_8);
    return Arrays.equals(text.getBytes(UTF_8), bytes) ? text : null;
  }

  private static boolean hasSameType(PrimitiveType stored, DataType dataType) {
    PrimitiveType expected = ParquetSchemas.createScalarType(dataType);
    LogicalTypeAnnotation annotation = expected.getLogicalTypeAnnotation();
    boolean hasUnit =
        annotation instanceof DecimalLogicalTypeAnnotation
            || annotation instanceof TimestampLogicalTypeAnnotation;
    return stored.getPrimitiveTypeName() == expected.getPrimitiveTypeName()
        && (!hasUnit || annotation.equals(stored.getLogicalTypeAnnotation()));
  }

  private static List<String> appendName(List<String> path, String name) {
    List<String> longer = new ArrayList<>(path);
    longer.add(name);
    return List.copyOf(longer);
  }
}
