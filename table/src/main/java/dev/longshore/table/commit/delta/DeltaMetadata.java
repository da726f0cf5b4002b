package dev.longshore.table.commit.delta;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** The parts of a Delta table's metadata that determine its data files. */
record DeltaMetadata(
    StructType schema, List<String> partitionColumns, Map<String, String> properties) {
  static final String COLUMN_MAPPING_MODE = "delta.columnMapping.mode";

  /** The metadata of a table that does not exist. */
  static final DeltaMetadata NONE = new DeltaMetadata(new StructType(), List.of(), Map.of());

  static DeltaMetadata parse(
      String schemaJson, List<String> partitionColumns, Map<String, String> properties) {
    return new DeltaMetadata(
        (StructType) DataType.fromJson(schemaJson), partitionColumns, properties);
  }

  boolean isEnabled(String property) {
    return Boolean.parseBoolean(properties.get(property));
  }

  boolean hasColumnMapping() {
    return !properties.getOrDefault(COLUMN_MAPPING_MODE, "none").equalsIgnoreCase("none");
  }

  int getIntProperty(String property, int defaultValue) {
    String value = properties.get(property);
    return value == null ? defaultValue : Integer.parseInt(value.trim());
  }
}
