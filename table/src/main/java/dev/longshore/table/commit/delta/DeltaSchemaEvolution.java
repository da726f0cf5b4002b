package dev.longshore.table.commit.delta;

import dev.longshore.core.store.Location;
import dev.longshore.format.schema.TypePromotion;
import dev.longshore.table.commit.TableFormat;
import dev.longshore.table.commit.TableSchemaMerger;
import dev.longshore.table.write.WriteField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Computes the metadata that a batch needs. Enables column mapping and type widening only if they
 * are required, so that older readers keep working.
 */
final class DeltaSchemaEvolution {
  private static final String TYPE_WIDENING = "delta.enableTypeWidening";
  private static final String TYPE_CHANGES = "delta.typeChanges";
  private static final String MAX_COLUMN_ID = "delta.columnMapping.maxColumnId";
  private static final Pattern COLUMN_MAPPING_CHARACTERS = Pattern.compile("[ ,;{}()\\n\\t=]");

  private final boolean hasColumnMapping;
  private int maxColumnId;
  private boolean hasWidened;

  private DeltaSchemaEvolution(boolean hasColumnMapping, int maxColumnId) {
    this.hasColumnMapping = hasColumnMapping;
    this.maxColumnId = maxColumnId;
  }

  /** Returns {@code current} itself if it needs no change. */
  static DeltaMetadata evolveMetadata(
      Location table, DeltaMetadata current, StructType columns, boolean allowsWidening) {
    boolean canWiden =
        current.properties().containsKey(TYPE_WIDENING)
            ? current.isEnabled(TYPE_WIDENING)
            : allowsWidening;
    StructType merged =
        new TableSchemaMerger(
                table,
                TableFormat.DELTA,
                (from, to) -> canWiden && TypePromotion.canPromote(from, to))
            .mergeSchemas(current.schema(), columns);
    if (merged.equals(current.schema())) {
      return current;
    }
    Map<String, String> properties = new HashMap<>(current.properties());
    boolean enablesMapping =
        !current.hasColumnMapping()
            && DeltaFields.streamFields(merged)
                .anyMatch(field -> COLUMN_MAPPING_CHARACTERS.matcher(field.name()).find());
    if (enablesMapping) {
      properties.put(DeltaMetadata.COLUMN_MAPPING_MODE, "name");
    }
    DeltaSchemaEvolution evolution =
        new DeltaSchemaEvolution(
            enablesMapping || current.hasColumnMapping(), findMaxColumnId(current));
    StructType schema = evolution.annotateStruct(current.schema(), merged);
    if (evolution.hasColumnMapping) {
      properties.put(MAX_COLUMN_ID, Integer.toString(evolution.maxColumnId));
    }
    if (evolution.hasWidened) {
      properties.put(TYPE_WIDENING, "true");
    }
    return new DeltaMetadata(schema, current.partitionColumns(), properties);
  }

  private static int findMaxColumnId(DeltaMetadata metadata) {
    return Math.max(
        metadata.getIntProperty(MAX_COLUMN_ID, 0),
        DeltaFields.streamFields(metadata.schema())
            .mapToInt(DeltaFields::getColumnId)
            .max()
            .orElse(0));
  }

  /** The fields of {@code old} are the first fields of {@code merged}. */
  private StructType annotateStruct(StructType old, StructType merged) {
    List<StructField> fields = new ArrayList<>();
    for (StructField field : merged.fields()) {
      int index = fields.size();
      fields.add(annotateField(index < old.size() ? old.fields()[index] : null, field));
    }
    return DataTypes.createStructType(fields);
  }

  private StructField annotateField(@Nullable StructField old, StructField field) {
    MetadataBuilder metadata = new MetadataBuilder().withMetadata(field.metadata());
    if (hasColumnMapping && DeltaFields.getColumnId(field) == WriteField.NO_ID) {
      maxColumnId++;
      metadata.putLong(DeltaFields.COLUMN_ID, maxColumnId);
      // Existing data files store an existing field under its logical name.
      metadata.putString(
          DeltaFields.PHYSICAL_NAME, old == null ? "col-" + UUID.randomUUID() : field.name());
    }
    List<Metadata> changes = new ArrayList<>();
    DataType type =
        annotateType(old == null ? null : old.dataType(), field.dataType(), "", changes);
    if (!changes.isEmpty()) {
      hasWidened = true;
      Stream<Metadata> earlier =
          field.metadata().contains(TYPE_CHANGES)
              ? Stream.of(field.metadata().getMetadataArray(TYPE_CHANGES))
              : Stream.of();
      metadata.putMetadataArray(
          TYPE_CHANGES, Stream.concat(earlier, changes.stream()).toArray(Metadata[]::new));
    }
    return new StructField(field.name(), type, field.nullable(), metadata.build());
  }

  /**
   * @param path the elements, keys and values that lead from the nearest field to {@code type},
   *     each after a dot
   * @param changes receives the type changes that this field must record
   */
  private DataType annotateType(
      @Nullable DataType old, DataType type, String path, List<Metadata> changes) {
    if (type instanceof StructType struct) {
      return annotateStruct(old instanceof StructType fields ? fields : new StructType(), struct);
    } else if (type instanceof ArrayType array) {
      DataType oldElement = old instanceof ArrayType oldArray ? oldArray.elementType() : null;
      return new ArrayType(
          annotateType(oldElement, array.elementType(), path + ".element", changes),
          array.containsNull());
    } else if (type instanceof MapType map) {
      DataType oldKey = old instanceof MapType oldMap ? oldMap.keyType() : null;
      DataType oldValue = old instanceof MapType oldMap ? oldMap.valueType() : null;
      return new MapType(
          annotateType(oldKey, map.keyType(), path + ".key", changes),
          annotateType(oldValue, map.valueType(), path + ".value", changes),
          map.valueContainsNull());
    } else if (old != null && !old.equals(type)) {
      MetadataBuilder change =
          new MetadataBuilder()
              .putString("fromType", old.typeName())
              .putString("toType", type.typeName());
      changes.add(
          (path.isEmpty() ? change : change.putString("fieldPath", path.substring(1))).build());
    }
    return type;
  }
}
