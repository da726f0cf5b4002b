package dev.longshore.table.commit.delta;

import dev.longshore.table.write.WriteField;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Reads the column mapping from the fields of a Delta schema. */
final class DeltaFields {
  static final String COLUMN_ID = "delta.columnMapping.id";
  static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";

  private DeltaFields() {}

  /** Returns the struct fields in {@code type}, at every depth. */
  static Stream<StructField> streamFields(DataType type) {
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields())
          .flatMap(field -> Stream.concat(Stream.of(field), streamFields(field.dataType())));
    } else if (type instanceof MapType map) {
      return Stream.concat(streamFields(map.keyType()), streamFields(map.valueType()));
    }
    return type instanceof ArrayType array ? streamFields(array.elementType()) : Stream.of();
  }

  static int getColumnId(StructField field) {
    return field.metadata().contains(COLUMN_ID)
        ? Math.toIntExact(field.metadata().getLong(COLUMN_ID))
        : WriteField.NO_ID;
  }

  static List<WriteField> listWriteFields(DeltaMetadata metadata) {
    return metadata.hasColumnMapping()
        ? listMappedChildren(metadata.schema())
        : WriteField.listFields(metadata.schema());
  }

  private static List<WriteField> listMappedChildren(DataType type) {
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields())
          .map(field ->
              new WriteField(
                  field.name(),
                  field.metadata().getString(PHYSICAL_NAME),
                  getColumnId(field),
                  field.dataType(),
                  field.nullable(),
                  listMappedChildren(field.dataType())))
          .toList();
    } else if (type instanceof MapType map) {
      return List.of(
          createEntryField("key", map.keyType(), false),
          createEntryField("value", map.valueType(), map.valueContainsNull()));
    }
    return type instanceof ArrayType array
        ? List.of(createEntryField("element", array.elementType(), array.containsNull()))
        : List.of();
  }

  private static WriteField createEntryField(String name, DataType type, boolean isNullable) {
    return new WriteField(name, name, WriteField.NO_ID, type, isNullable, listMappedChildren(type));
  }
}
