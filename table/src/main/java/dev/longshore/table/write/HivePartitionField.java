package dev.longshore.table.write;

import java.time.ZoneId;
import java.util.List;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Partitions by the value of a top-level column, with the directory names that Spark writes. As in
 * Spark, an empty string is stored as null.
 *
 * @param timeZone the zone in which timestamps are formatted
 */
public record HivePartitionField(WriteField column, ZoneId timeZone) implements PartitionField {
  @Override
  public List<String> getSourcePath() {
    return List.of(column.name());
  }

  @Override
  public @Nullable Object applyTransform(@Nullable Object sourceValue) {
    return "".equals(sourceValue) ? null : sourceValue;
  }

  @Override
  public String formatDirectory(@Nullable Object partitionValue) {
    return ExternalCatalogUtils.getPartitionPathString(
        column.physicalName(), partitionValue == null ? "" : formatValue(partitionValue));
  }

  /** Returns {@code partitionValue} as Spark casts it to a string. */
  public String formatValue(Object partitionValue) {
    if (partitionValue instanceof String text) {
      return text;
    }
    return new ScalarCast(column.type(), DataTypes.StringType, timeZone)
        .castValue(ScalarValues.toSparkValue(partitionValue, column.type()))
        .toString();
  }
}
