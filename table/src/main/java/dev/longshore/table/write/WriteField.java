package dev.longshore.table.write;

import dev.longshore.format.shim.VariantBytes;
import dev.longshore.format.value.ValueReaders;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A column of a table, or a field nested in one.
 *
 * @param name the logical name, which input fields are matched to
 * @param physicalName the name in data files; ignored for elements, keys and values
 * @param fieldId the Parquet field id, or {@link #NO_ID}
 * @param type the table's type, with logical names
 * @param children a struct's fields in the order of {@code type}, an array's element, or a map's
 *     key and value
 */
public record WriteField(
    String name,
    String physicalName,
    int fieldId,
    DataType type,
    boolean isNullable,
    List<WriteField> children)
    implements Serializable {
  public static final int NO_ID = -1;

  private static final List<WriteField> VARIANT_CHILDREN =
      List.of(
          of("value", DataTypes.BinaryType, false), of("metadata", DataTypes.BinaryType, false));

  public WriteField {
    children = List.copyOf(children);
  }

  /** Returns the fields of {@code schema}, stored under their own names and without ids. */
  public static List<WriteField> listFields(StructType schema) {
    return Stream.of(schema.fields())
        .map(field -> of(field.name(), field.dataType(), field.nullable()))
        .toList();
  }

  /** Returns a field that is stored under its own name and without ids. */
  public static WriteField of(String name, DataType type, boolean isNullable) {
    DataType stored = ValueReaders.getPhysicalType(type);
    List<WriteField> children = List.of();
    if (stored instanceof StructType struct) {
      children = listFields(struct);
    } else if (stored instanceof ArrayType array) {
      children = List.of(of("element", array.elementType(), array.containsNull()));
    } else if (stored instanceof MapType map) {
      children =
          List.of(
              of("key", map.keyType(), false),
              of("value", map.valueType(), map.valueContainsNull()));
    }
    return new WriteField(name, name, NO_ID, type, isNullable, children);
  }

  /** Returns the schema of {@code fields}, with logical names. */
  static StructType toSchema(List<WriteField> fields) {
    return new StructType(
        fields.stream()
            .map(field ->
                new StructField(field.name, field.type, field.isNullable, Metadata.empty()))
            .toArray(StructField[]::new));
  }

  boolean isVariant() {
    return children.isEmpty()
        && ScalarKind.of(type) == ScalarKind.OTHER
        && VariantBytes.isVariant(type);
  }

  /** Returns the children of this field's vector, which include the parts of a variant. */
  List<WriteField> listVectorChildren() {
    return isVariant() ? VARIANT_CHILDREN : children;
  }
}
